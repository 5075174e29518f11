import { readText } from "../../platform/files.ts";
import { absolute } from "../../platform/paths.ts";
import { processRef } from "../../platform/process.ts";
import type { Draft, Facts } from "../../session/event.ts";
import { asList, asText, type JsonObject } from "../../session/json.ts";
import { callIn, type EventTable, translateWith } from "../hook_payload.ts";
import { agentProcess } from "../origin.ts";
import type { Translator } from "../translator.ts";
import { identityVariables, terminalVariables } from "../variables.ts";

/** The events that `install` registers. */
export const CURSOR_EVENTS: EventTable = {
  sessionStart: () => ({ kind: "start" }),
  beforeSubmitPrompt: () => ({ kind: "prompt" }),
  preToolUse: (payload) => ({ kind: "tool-start", ...callIn(payload) }),
  postToolUse: (payload) => ({ kind: "tool-end", ...callIn(payload) }),
  postToolUseFailure: (payload) => ({ kind: "tool-end", ...callIn(payload) }),
  // Nothing marks a compaction's end. The turn's next step does, but a manual one has no turn.
  preCompact: ({ trigger }) => trigger === "manual" ? null : { kind: "compact-start" },
  stop: ({ status }) => ({
    kind: "stop",
    outcome: status === "aborted" ? "interrupted" : status === "error" ? "failed" : "completed",
  }),
  sessionEnd: () => ({ kind: "end" }),
};

// These come through Claude Code's registration. A subagent's stop does not name it, so its `Task` call stands for it.
const EVENTS: EventTable = { ...CURSOR_EVENTS, subagentStart: () => null, subagentStop: () => null };

/** Cursor's settings folder. */
export function cursorRoot(): string {
  return absolute("~/.cursor");
}

export const cursorTranslator: Translator = {
  translate(payload: JsonObject, event: string | undefined): Draft[] | undefined {
    const { conversation_id: conversation, generation_id: generation, hook_event_name: name } = payload;
    // Only these two are sure to name the user's message, and an id that never changes would end all later turns.
    const namesTurn = (name === "beforeSubmitPrompt" || name === "stop") && generation !== conversation;
    // Its hooks run in ~/.cursor. On Windows a root is a URI's path, with a slash before the drive.
    const cwd = asText(asList(payload.workspace_roots)[0])?.replace(/^\/(?=[a-z]:)/i, "") ?? payload.cwd;
    const usual = { ...payload, session_id: conversation ?? payload.session_id, cwd, transcript_path: undefined };
    return translateWith(usual, { table: EVENTS, event, turn: namesTurn ? generation : undefined });
  },

  isRegistered: (): boolean => / hook cursor\b/.test(readText(`${cursorRoot()}/hooks.json`) ?? ""),

  origin(): Facts {
    const process = processRef(agentProcess());
    return {
      process: process && { ...process, shared: true },
      profile: { root: cursorRoot(), explicit: false },
      // The editor's own processes have the variables of whichever terminal started it.
      terminal: Deno.env.has("VSCODE_PID") ? {} : terminalVariables(),
      identity: identityVariables("cursor"),
    };
  },
};
