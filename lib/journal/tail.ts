import { attempt } from "../platform/errors.ts";
import { listFolder, remove } from "../platform/files.ts";
import { readLines } from "../platform/lines.ts";
import { isUnchangedSince } from "../platform/prune.ts";
import type { SessionEvent } from "../session/event.ts";
import { journalFolder } from "./append.ts";
import { decodeEvent } from "./line.ts";

const KEEP_MS = 7 * 24 * 60 * 60_000;

/** How far each file has been read, in bytes, by file name. */
export type Offsets = Record<string, number>;

/** Passes on every event after `offsets`, oldest file first, moves them on, and returns the number of events. */
export function readJournal(offsets: Offsets, onEvent: (event: SessionEvent) => void): number {
  const names = journalFiles();
  for (const name of Object.keys(offsets)) if (!names.includes(name)) delete offsets[name];
  let count = 0;
  function onLine(line: string): void {
    const event = decodeEvent(line);
    if (!event) return;
    count++;
    onEvent(event);
  }
  for (const name of names) {
    const path = `${journalFolder()}/${name}`;
    const size = attempt(() => Deno.statSync(path).size) ?? 0;
    const offset = offsets[name] ?? 0;
    // A file that has shrunk was deleted and begun again.
    if (size !== offset) {
      offsets[name] = attempt(() => readLines(path, { from: size < offset ? 0 : offset, onLine })) ?? offset;
    }
  }
  return count;
}

/** Deletes the files that nothing has been written to for a week. */
export function pruneJournal(now: number): void {
  for (const path of journalFiles().map((name) => `${journalFolder()}/${name}`)) {
    if (isUnchangedSince(path, now - KEEP_MS)) attempt(() => remove(path));
  }
}

// The home can be any folder, so this one may hold the user's files too.
function journalFiles(): string[] {
  return listFolder(journalFolder()).filter((name) => name.endsWith(".jsonl"));
}
