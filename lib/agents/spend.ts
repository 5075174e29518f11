// What the token index needs of an agent: where its transcripts are, and what each row says was spent.
import { asCount, type JsonObject } from "../session/json.ts";
import type { TokenFigures } from "../session/tokens.ts";

/** Far above any session's tokens or dollars, and low enough for sums to stay exact. */
const MAX_FIGURE = 1e12;

export type Tokens = Omit<TokenFigures, "totalTokens" | "costUsd">;

export const NO_TOKENS: Tokens = { inputTokens: 0, outputTokens: 0, cacheCreationTokens: 0, cacheReadTokens: 0 };

/** One reply of a model, or one running total of cost. */
export interface Spend extends Tokens {
  /** The same in every copy. Of those with one id, the largest figures count, once. */
  id: string;
  /** The id that this has in the thread that it may have been replayed from. */
  copyOf?: string | undefined;
  /**
   * The cost is a running total, of which only the rise counts. `series` begins the ids of its earlier figures, which
   * sort by time, and `before` is the last of those in the same file.
   */
  running?: { series: string; before: number | undefined };
  costUsd: number | null;
  at: number;
  session: string;
  folder: string;
  model: string;
}

/** What a reader remembers from one row of a file to the next. It is stored with the file's offset. */
export type Notes = JsonObject;

export interface SpendReader {
  /** The folders of a profile that hold transcripts, at any depth. */
  folders: string[];
  /** A row that matters holds one of these texts. Others are never parsed. A rare first letter is found fastest. */
  marks: string[];
  /** Sorts new files so that an original comes before its copies. */
  age(path: string, info: Deno.FileInfo): number;
  read(row: JsonObject, notes: Notes): Spend[];
}

/** A count or a cost, if it can be one. The index is never rebuilt, so a senseless one would spoil its totals for good. */
export function asFigure(value: unknown): number | undefined {
  const figure = asCount(value);
  return figure !== undefined && figure < MAX_FIGURE ? figure : undefined;
}
