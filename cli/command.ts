// All of a bundle is compiled once and cached. Without its source positions, the first exception would parse it again.
const CACHED = "--v8-flags=--no-lazy,--no-enable-lazy-source-positions";

/** Flags for Deno, each measured to help the commands that name it. */
export const TUNINGS = {
  /** It ends before V8's threads would pay for their start. */
  brief: `${CACHED},--single-threaded`,
  /** It throws nothing in its usual course, needs no WebAssembly, and has no loop that is worth machine code. */
  instant: "--v8-flags=--no-lazy,--single-threaded,--jitless",
  /** It may read gigabytes. */
  heavy: CACHED,
  /** It runs for days, and V8 would keep the 100 MB that one burst of events had made it take. */
  small: "--v8-flags=--optimize-for-size,--single-threaded",
};

/** A command as `--help`, the completions and the bundler see it. Its code is `commands/<name, with dashes>.ts`. */
export interface CommandSpec {
  /** One or two words. */
  name: string;
  summary: string;
  /** The words that may follow, as help shows them: "[session]", "<text…>". Without this, none may. */
  words?: string;
  /** What each flag does, by its form: "--json", "--session ID", or "--profile DIR…" for one that can be repeated. */
  flags?: Record<string, string>;
  aliases?: string[];
  /** Left out of help, since only our own programs call it. */
  hidden?: boolean;
  /**
   * "fast" gives it a bundle of its own, which shares no code that it does not use. "hook" does too, and it also takes
   * its words unparsed, always exits 0, and leaves its errors for `doctor`.
   */
  start?: "fast" | "hook";
  /** With `start`: how the launcher runs Deno for it. Default "brief". */
  tuning?: keyof typeof TUNINGS;
}

/** The flags of every command that edits a user's files. */
export const CHANGE_FLAGS = { "--yes": "Ask nothing", "--dry-run": "Show the changes and make none" };

/** What the user typed. Flags are named without their dashes. */
export interface Input {
  words: string[];
  has(flag: string): boolean;
  value(flag: string): string | undefined;
  values(flag: string): string[];
}

/** The default export of a command's file. It returns the exit code, or nothing for 0. */
export type Command = (input: Input) => Promise<number | void> | number | void;

/** The default export of a "hook" command's file. */
export type HookCommand = (words: string[]) => Promise<void> | void;

/** The name of a command's file and bundle. */
export function slugOf({ name }: CommandSpec): string {
  return name.replaceAll(" ", "-");
}
