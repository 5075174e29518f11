// Runs a registered hook command as its agent would, with a session that nothing shows.
import type { Agent, Registration } from "../agents/agent.ts";
import { findOnPath } from "../agents/copies.ts";
import { PROBE_PREFIX } from "../agents/record.ts";
import { journalFolder } from "../journal/append.ts";
import { type Offsets, readJournal } from "../journal/tail.ts";
import { attempt } from "../platform/errors.ts";
import { exists, listFolder } from "../platform/files.ts";
import { IS_WINDOWS, parentOf } from "../platform/paths.ts";
import { runProgram } from "../platform/run.ts";
import { shellInvocation } from "../platform/shell.ts";
import { asText } from "../session/json.ts";

/** The command lines that these registrations hold, once each. */
export function registeredCommands(registrations: Registration[]): string[] {
  const handlers = registrations.flatMap((made) =>
    made.kind === "hooks" ? made.hooks.map(({ handler }) => handler) : []
  );
  return [
    ...new Set(handlers.flatMap((handler) => asText((IS_WINDOWS && handler.commandWindows) || handler.command) ?? [])),
  ];
}

/** What went wrong with the command, or `undefined` if it recorded its event in silence. */
export async function probeHook(command: string, probe: NonNullable<Agent["probe"]>): Promise<string | undefined> {
  const session = PROBE_PREFIX + crypto.randomUUID();
  const offsets = journalEnds();
  const [shell, ...args] = shellInvocation(command, probe.shell);
  const result = await runProgram([probe.shell === "git-bash" && gitBash() || shell!, ...args], {
    input: JSON.stringify(probe.payload(session)),
    env: { VIBEMON_SUPPRESS_HOOKS: "" },
  });
  if (!result) return "its shell is missing, or it did not finish";
  if (result.code !== 0) return `it exited with ${result.code}`;
  if (result.stdout || result.stderr) {
    return `it printed ${JSON.stringify((result.stdout + result.stderr).slice(0, 200))}`;
  }
  let recorded = false;
  readJournal(offsets, (event) => recorded ||= event.session === session);
  return recorded ? undefined : "it recorded nothing";
}

// Outside Git Bash, the `bash` on Windows's PATH is WSL's, and Git's lies beside the folder of its `git`.
function gitBash(): string | undefined {
  const besideGit = findOnPath("git").map((git) => `${parentOf(parentOf(git))}/bin/bash.exe`);
  return Deno.env.get("CLAUDE_CODE_GIT_BASH_PATH") || besideGit.find(exists);
}

function journalEnds(): Offsets {
  const sizeOf = (name: string): number => attempt(() => Deno.statSync(`${journalFolder()}/${name}`).size) ?? 0;
  return Object.fromEntries(listFolder(journalFolder()).map((name) => [name, sizeOf(name)]));
}
