// The one place where events become state, for every agent.
import { type Activity, type Call, LATE_MS, newActivity, stateOf } from "./activity.ts";
import { endCall, endWait, hasEnded, isNotice, startCall, startWait } from "./calls.ts";
import type { SessionEvent } from "./event.ts";
import { closeTurn, endSubagent, endSubagents, enter, isOfClosedTurn, reopenTurn, setBackground } from "./turns.ts";

type EventOf<Kind extends SessionEvent["kind"]> = Extract<SessionEvent, { kind: Kind }>;

/** Applies one event to a session's activity, in place. */
export function fold(activity: Activity, event: SessionEvent): void {
  if (event.kind === "seen") return void (activity.seenAt = event.at);
  const before = stateOf(activity);
  const finishedBefore = activity.finished;
  if (!event.evidence && event.kind !== "facts") Object.assign(activity, { manual: null, cleared: false });
  apply(activity, event);
  activity.pid = event.facts?.process?.pid ?? activity.pid;
  activity.heardAt = event.at;
  const after = stateOf(activity);
  if (after !== before || (after === "done" && activity.finished !== finishedBefore)) activity.since = event.at;
}

function apply(activity: Activity, event: SessionEvent): void {
  switch (event.kind) {
    case "start":
      return start(activity, event);
    case "prompt":
      return void progress(activity, event);
    case "tool-start":
      return toolStart(activity, event);
    case "tool-end":
      if (!hasEnded(activity, event.call) && progress(activity, event)) endCall(activity, callOf(event));
      return;
    case "round-end":
      if (!progress(activity, event)) return;
      for (const call of event.calls) {
        if (!hasEnded(activity, call)) endCall(activity, { call, sub: event.sub, at: event.at });
      }
      return;
    case "wait":
      return wait(activity, event);
    case "wait-end":
      return endWait(activity, { ...callOf(event), request: event.request });
    case "compact-start":
      return compactStart(activity, event);
    case "compact-end":
      return compactEnd(activity, event);
    case "subagent-start":
      return void enter(activity, event);
    case "subagent-stop":
      if (event.sub !== undefined) endSubagent(activity, event.sub, event.at);
      return;
    case "stop":
      return stop(activity, event);
    case "busy":
      return busy(activity);
    case "idle":
      return idle(activity, event);
    case "end":
      if (activity.turn) closeTurn(activity, { at: event.at, outcome: "interrupted", presumed: true });
      setBackground(activity, [], event.at);
      return void Object.assign(activity, { ended: true, compacting: false, waits: [] });
    case "manual":
      return reset(activity, { manual: event.state, prompted: true, since: activity.since });
    case "clear":
      return reset(activity, { cleared: true, since: event.at });
  }
}

function reset(activity: Activity, changes: Partial<Activity> & { since: number }): void {
  Object.assign(activity, newActivity(changes.since), { closedTurns: activity.closedTurns }, changes);
}

function callOf(event: EventOf<"tool-start" | "tool-end" | "wait" | "wait-end">): Call {
  const { call, tool, input, sub, at } = event as Call;
  return { call, tool, input, sub, at };
}

/** Enters the event's turn. Any step forward there shows that a compaction or a bare notice is over. */
function progress(activity: Activity, event: SessionEvent): boolean {
  if (!enter(activity, event)) return false;
  if (event.sub !== undefined) return true;
  if (event.kind === "prompt" || event.kind === "tool-start") activity.compacting = false;
  activity.waits = activity.waits.filter((open) => !isNotice(open));
  return true;
}

// A first start that trails its own prompt, or a second copy of it, must change nothing.
function start(activity: Activity, event: EventOf<"start">): void {
  const pid = event.facts?.process?.pid;
  const isNewProcess = pid !== undefined && activity.pid !== null && pid !== activity.pid;
  if (event.resumed && (isNewProcess || !activity.turn)) reset(activity, { prompted: true, since: event.at });
}

function toolStart(activity: Activity, event: EventOf<"tool-start">): void {
  if (hasEnded(activity, event.call)) return;
  // Another program's Stop hook can send the agent back to work in the same turn. Only its own record tells that
  // from a late hook.
  const { finished } = activity;
  const continues = activity.busy && event.sub === undefined && finished?.outcome === "completed";
  if (continues && event.turn === finished.id) reopenTurn(activity);
  if (!progress(activity, event)) return;
  startCall(activity, callOf(event));
  if (event.asks) startWait(activity, callOf(event));
}

function wait(activity: Activity, event: EventOf<"wait">): void {
  const asked = { ...callOf(event), request: event.request };
  const mayBeSubagents = isNotice(asked) && activity.subagents.length > 0;
  if (mayBeSubagents || enter(activity, event)) startWait(activity, asked);
}

function compactStart(activity: Activity, event: EventOf<"compact-start">): void {
  const { compacted } = activity;
  if (compacted && compacted.turn === event.turn && event.at - compacted.at < LATE_MS) return;
  if (activity.ended || event.sub !== undefined) return;
  // The user's own compaction has no turn around it, and so no Stop after it.
  if (event.manual || enter(activity, event)) activity.compacting = true;
}

function compactEnd(activity: Activity, event: SessionEvent): void {
  if (event.sub !== undefined) return;
  activity.compacted = { turn: event.turn, at: event.at };
  if (activity.compacting && !activity.turn) closeTurn(activity, { at: event.at, outcome: "completed" });
  activity.compacting = false;
}

function stop(activity: Activity, event: EventOf<"stop">): void {
  const { finished } = activity;
  const { at, outcome } = event;
  if (event.evidence) activity.busy = false;
  const isRepeat = event.turn === undefined
    ? !activity.turn && !activity.compacting && finished !== null && (event.evidence || at - finished.at < LATE_MS)
    : isOfClosedTurn(activity, event);
  if (isRepeat || activity.ended) {
    // It still says how the turn ended, where we had to guess, and a failure outranks the success reported with it.
    const isLatest = finished && !activity.turn && (event.turn ?? finished.id) === finished.id;
    if (isLatest && (finished.presumed || outcome === "failed")) Object.assign(finished, { outcome, presumed: false });
    return;
  }
  closeTurn(activity, { at, outcome, id: event.turn });
  if (event.tasks) setBackground(activity, event.tasks, at);
  else if (outcome === "interrupted") endSubagents(activity, at);
  if (outcome !== "completed") activity.shells = [];
}

function busy(activity: Activity): void {
  Object.assign(activity, { busy: true, waits: [] });
  if (activity.finished?.presumed) reopenTurn(activity);
}

// A turn that ends well runs its Stop hook first, so one that is still open here was cut short.
function idle(activity: Activity, event: EventOf<"idle">): void {
  if (isOfClosedTurn(activity, event) && activity.turn) return;
  activity.busy = false;
  if (activity.turn || activity.compacting) {
    closeTurn(activity, { at: event.at, outcome: "interrupted", presumed: true });
  }
  if (event.keeps !== "shell") activity.shells = [];
  if (event.keeps !== "subagent") endSubagents(activity, event.at);
}
