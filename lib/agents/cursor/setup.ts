import { exists } from "../../platform/files.ts";
import { type Shell, shellHere } from "../../platform/shell.ts";
import type { JsonObject } from "../../session/json.ts";
import { type Agent, type AgentFolder, hookCommand, type Registration } from "../agent.ts";
import { findOnPath } from "../copies.ts";
import { CURSOR_EVENTS, cursorRoot } from "./translate.ts";

const SHELL: Shell = shellHere("powershell");
const TIMEOUT_SECONDS = 5;

export const cursor: Agent = {
  name: "cursor",
  label: "Cursor",
  roots: (): string[] => [cursorRoot()],
  isPresent: (): boolean => exists(cursorRoot()) || ["cursor", "cursor-agent"].some((name) => findOnPath(name).length),

  registrations({ root }: AgentFolder): Registration[] {
    const command = "hook cursor";
    const handler = { command: hookCommand(command, SHELL), timeout: TIMEOUT_SECONDS };
    const hooks = Object.keys(CURSOR_EVENTS).map((event) => ({ event, handler }));
    const file = `${root}/hooks.json`;
    return [{ kind: "hooks", file, command, flat: true, comments: true, base: { version: 1 }, hooks }];
  },

  probe: {
    shell: SHELL,
    payload: (session: string): JsonObject => ({ hook_event_name: "stop", conversation_id: session }),
  },
};
