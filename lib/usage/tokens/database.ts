// `usage/tokens.db`. It outlives the transcripts that it was made from, so it is never rebuilt behind the user's back.
import { DatabaseSync } from "node:sqlite";
import { messageOf, UserError } from "../../platform/errors.ts";
import { usagePath } from "../state.ts";

const VERSION = 1;

/** Every time zone is a whole number of these from UTC, so sums by them give the days of any zone. */
export const SLOT_MS = 15 * 60_000;

const SCHEMA = `
  CREATE TABLE files (path TEXT PRIMARY KEY, stamp TEXT, offset INTEGER, notes TEXT) WITHOUT ROWID;
  CREATE TABLE counted (
    id TEXT PRIMARY KEY, input INTEGER, output INTEGER, written INTEGER, cached INTEGER, cost REAL
  ) WITHOUT ROWID;
  CREATE TABLE sums (
    slot INTEGER, agent TEXT, session TEXT, project TEXT, model TEXT,
    input INTEGER, output INTEGER, written INTEGER, cached INTEGER, cost REAL,
    PRIMARY KEY (slot, agent, session, project, model)
  ) WITHOUT ROWID;
  PRAGMA user_version = ${VERSION};`;

/** Opens the index, making it if there is none. The caller holds its lock. */
export function openIndex(path: string = usagePath("tokens.db")): DatabaseSync {
  try {
    if (path !== ":memory:") Deno.openSync(path, { write: true, create: true, mode: 0o600 }).close();
    const database = new DatabaseSync(path);
    const version = database.prepare("PRAGMA user_version").get()!.user_version;
    if (version === 0) database.exec(`BEGIN; ${SCHEMA} COMMIT;`);
    else if (version !== VERSION) throw new Error("it is from a newer vibemon");
    database.exec("PRAGMA cache_size = -32000");
    return database;
  } catch (error) {
    const remedy = "Upgrade, or move it away to count again from the transcripts that remain.";
    throw new UserError(`Cannot open ${path}: ${messageOf(error)}. ${remedy}`);
  }
}
