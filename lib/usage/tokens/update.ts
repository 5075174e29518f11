// Brings the index up to date, reading only what the transcripts have gained.
import type { DatabaseSync } from "node:sqlite";
import { claudeSpendReader } from "../../agents/claude/tokens.ts";
import { codexSpendReader } from "../../agents/codex/tokens.ts";
import type { SpendReader } from "../../agents/spend.ts";
import { attempt, messageOf } from "../../platform/errors.ts";
import { realPath } from "../../platform/files.ts";
import { parseObject } from "../../session/json.ts";
import { scanRows } from "./scan.ts";
import { Tally } from "./tally.ts";

/** The agents whose tokens can be counted. */
export const SPEND_READERS: Record<string, SpendReader> = { claude: claudeSpendReader, codex: codexSpendReader };

/** A first run that is interrupted keeps all but this much of its work. */
const COMMIT_EVERY_BYTES = 256 * 1024 * 1024;
const MAX_DEPTH = 8;

export interface UpdateOptions {
  /** Each agent's settings folders. */
  rootsOf(agent: string): string[];
  onProgress(share: number): void;
  onUnreadable(path: string, reason: string): void;
}

interface Changed {
  agent: string;
  path: string;
  stamp: string;
  size: number;
  age: number;
}

/** Counts what is new. A file's offset is stored in the same transaction as its figures. */
export function updateIndex(database: DatabaseSync, { rootsOf, onProgress, onUnreadable }: UpdateOptions): void {
  const changed = changedFiles(database, rootsOf);
  if (!changed.length) return;
  const total = changed.reduce((sum, { size }) => sum + size, 0);
  const find = database.prepare("SELECT stamp, offset, notes FROM files WHERE path = ?");
  const save = database.prepare("REPLACE INTO files VALUES (?, ?, ?, ?)");
  const tallies = new Map(Object.keys(SPEND_READERS).map((agent) => [agent, new Tally(database, agent)]));
  let [done, committed] = [0, 0];
  database.exec("BEGIN");
  for (const { agent, path, stamp, size } of changed) {
    const [reader, tally] = [SPEND_READERS[agent]!, tallies.get(agent)!];
    const known = find.get(path) as { stamp: string; offset: number; notes: string } | undefined;
    // A file that was replaced or did not grow has been rewritten. Ids keep its old rows from counting twice.
    const hasGrown = known && known.stamp.split(":")[0] === stamp.split(":")[0] &&
      Number(known.stamp.split(":")[1]) < size;
    const notes = (hasGrown && parseObject(known.notes)) || {};
    try {
      const offset = scanRows(path, {
        from: hasGrown ? known.offset : 0,
        marks: reader.marks,
        onRow: (row) => reader.read(row, notes).forEach((spend) => tally.add(spend)),
      });
      save.run(path, stamp, offset, JSON.stringify(notes));
    } catch (error) {
      if (error instanceof Deno.errors.PermissionDenied) onUnreadable(path, messageOf(error));
      else if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
    tally.flush();
    onProgress((done += size) / total);
    if (done - committed < COMMIT_EVERY_BYTES) continue;
    database.exec("COMMIT; BEGIN");
    committed = done;
  }
  database.exec("COMMIT");
}

function changedFiles(database: DatabaseSync, rootsOf: UpdateOptions["rootsOf"]): Changed[] {
  // As one text, since a row at a time costs several times as much.
  const stamps = parseObject(
    database.prepare("SELECT json_group_object(path, stamp) AS json FROM files").get()!.json as string,
  )!;
  const changed: Changed[] = [];
  for (const [agent, reader] of Object.entries(SPEND_READERS)) {
    const folders = rootsOf(agent).flatMap((root) => reader.folders.map((name) => realPath(`${root}/${name}`)));
    for (const path of [...new Set(folders)].flatMap((folder) => transcriptsIn(folder, MAX_DEPTH))) {
      const info = attempt(() => Deno.statSync(path));
      const stamp = `${info?.ino}:${info?.size}:${info?.mtime?.getTime()}`;
      if (info?.isFile && stamps[path] !== stamp) {
        changed.push({ agent, path, stamp, size: info.size, age: reader.age(path, info) });
      }
    }
  }
  return changed.sort((a, b) => a.age - b.age || (a.path < b.path ? -1 : 1));
}

function transcriptsIn(folder: string, depth: number): string[] {
  return (attempt(() => [...Deno.readDirSync(folder)]) ?? []).flatMap(({ name, isFile }) => {
    if (name.endsWith(".jsonl")) return `${folder}/${name}`;
    return isFile || depth === 0 ? [] : transcriptsIn(`${folder}/${name}`, depth - 1);
  });
}
