// What a session's activity means now: ageing, plan mode and the signal.
import { type Activity, openWait, stateOf } from "./activity.ts";
import type { Facts } from "./event.ts";
import type { Outcome, Signal, State } from "./snapshot.ts";

const MINUTE = 60_000;
const SILENT_WORK_MS = 10 * MINUTE;
const UNANSWERED_MS = 8 * 60 * MINUTE;
const IDLE_AFTER_MS = MINUTE;
const SLEEP_AFTER_MS = 5 * MINUTE;
const DONE_SIGNAL_MS = 90_000;
const UNOWNED_MS = 30 * MINUTE;

/** The signal that each state gives by itself, and the state that stands for each signal in a manual report. */
const SIGNAL_OF: Record<State, Signal> = {
  notification: "blocked",
  alert: "error",
  done: "done",
  working: "working",
  thinking: "working",
  planning: "working",
  packing: "working",
  idle: "idle",
  start: "idle",
  sleep: "idle",
};

export interface Reading {
  state: State;
  signal: Signal;
  outcome: Outcome | null;
  tool: string | null;
  since: number;
  unread: boolean;
  /** Whether the session belongs in the lists. */
  listed: boolean;
}

/** The signal that a state gives before time is considered. */
export function signalOf(state: State): Signal {
  return SIGNAL_OF[state];
}

/** The state that a word of either vocabulary stands for. */
export function stateNamed(word: string): State | undefined {
  if (Object.hasOwn(SIGNAL_OF, word)) return word as State;
  return (Object.keys(SIGNAL_OF) as State[]).find((state) => SIGNAL_OF[state] === word);
}

/** Reads a session at time `now`. `alive` says that a process of its own is known to be running. */
export function readActivity(
  { activity, facts }: { activity: Activity; facts: Facts },
  { now, alive }: { now: number; alive: boolean },
): Reading {
  const actual = stateOf(activity);
  const isHeld = actual === "done" && !activity.ended && now - activity.since < (facts.doneDelayMs ?? -Infinity);
  const raw = isHeld ? "thinking" : actual;
  const base = facts.plan && !activity.manual && (raw === "thinking" || raw === "working") ? "planning" : raw;
  const isWatched = alive && (facts.watched === "always" || (facts.watched === "tools" && activity.calls.length > 0));
  const idleAt = idleTime(activity, base, isWatched);
  const sleepAt = idleAt + SLEEP_AFTER_MS;
  const state = now >= sleepAt ? "sleep" : now >= idleAt ? "idle" : base;

  const outcome = base === "done" ? activity.finished?.outcome ?? (activity.manual && "completed") : null;
  const isNews = outcome === "failed" || (outcome === "completed" && !facts.routine);
  const unread = isNews && activity.seenAt < activity.since;
  const age = now - activity.since;
  let signal = SIGNAL_OF[state];
  if (outcome === "failed") signal = unread && age < UNANSWERED_MS ? "error" : "idle";
  else if (base === "done") signal = isNews && age < DONE_SIGNAL_MS ? "done" : "idle";
  else if (base === "alert" && activity.seenAt >= activity.since) signal = "idle";

  // A finished turn's signal outlasts its state, and its row must not count from zero again.
  const since = state === base || signal !== "idle" ? activity.since : state === "sleep" ? sleepAt : idleAt;
  const isRecent = signal !== "idle" || now - activity.heardAt < UNOWNED_MS;
  const isActive = state === base && (signal === "working" || signal === "blocked");
  const tool = isActive ? (openWait(activity) ?? activity.calls.at(-1))?.tool ?? null : null;
  return {
    state,
    signal,
    outcome,
    tool,
    since,
    unread,
    listed: !activity.ended && !activity.cleared && (alive || isRecent),
  };
}

function idleTime({ since, heardAt, ended }: Activity, state: State, isWatched: boolean): number {
  if (ended) return Infinity;
  if (state === "idle") return since;
  if (state === "sleep") return since - SLEEP_AFTER_MS;
  if (state === "start" || state === "done") return since + IDLE_AFTER_MS;
  if (SIGNAL_OF[state] !== "working") return heardAt + UNANSWERED_MS;
  return isWatched ? Infinity : heardAt + SILENT_WORK_MS;
}

/** How full the context window is. More tokens than the window holds means that the stated window is wrong. */
export function contextPercent({ context, contextTokens, contextWindow }: Facts): number | null {
  if (typeof context === "number") return context;
  if (typeof contextTokens !== "number" || !contextWindow || contextTokens > contextWindow) return null;
  return contextTokens * 100 / contextWindow;
}
