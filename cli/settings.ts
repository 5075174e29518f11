import { loadConfig } from "../lib/config/load.ts";
import type { Config } from "../lib/config/schema.ts";
import { loadSettings } from "../lib/config/variables.ts";

/** Prints a warning if config.json, or a value in it, cannot be used. */
export function warnOfSettings(): void {
  const { problem } = loadConfig();
  if (problem) console.error(`Warning: ${problem}`);
}

/** The settings with this shell's variables on top, after that warning. */
export function currentSettings(): Config {
  warnOfSettings();
  return loadSettings();
}
