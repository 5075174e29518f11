import { CHANGE_FLAGS, type CommandSpec } from "../command.ts";

const HOOK = { words: "<agent>", hidden: true, start: "hook" } as const;

export const MEMORY_COMMANDS: CommandSpec[] = [
  {
    name: "memory init",
    summary: "Capture the sessions started in this folder, and brief new ones",
    flags: CHANGE_FLAGS,
  },
  { name: "memory remove", summary: "Turn that off again, and keep the notes", flags: CHANGE_FLAGS },
  {
    name: "memory brief",
    summary: "Print what the next session will be told",
    flags: { "--agent NAME": "claude (the default) or codex" },
  },
  { name: "memory pin", words: "[report]", summary: "Put a report into every brief, or list those that are pinned" },
  { name: "memory unpin", words: "<report>", summary: "Take it out again" },
  {
    name: "memory search",
    words: "<words…>",
    summary: "Find the lines of sessions and notes that hold all these words",
    flags: { "--limit N": "Print at most so many. Default: 50" },
  },
  { name: "memory reindex", summary: "Rebuild the index of sessions, and make any captures that failed" },
  { name: "memory session-start", summary: "Give the brief to the session on standard input", ...HOOK },
  { name: "memory capture", summary: "Capture the new turns of the session on standard input", ...HOOK },
  { name: "memory guard", summary: "Check the shell command on standard input", ...HOOK },
  { name: "memory catch-up", summary: "Make a home's queued captures", ...HOOK, words: "<home>", tuning: "small" },
];
