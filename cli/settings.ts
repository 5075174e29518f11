import { loadConfig } from "../lib/config/load.ts";
import type { Config } from "../lib/config/schema.ts";
import { loadSettings } from "../lib/config/variables.ts";
import { checkSpelling } from "../lib/setup/check_outputs.ts";
import { plain } from "../lib/views/words.ts";

/** Prints a warning for all in config.json that cannot be used. */
export function warnOfSettings(): void {
  const { problem } = loadConfig();
  if (problem) console.error(`Warning: ${problem}`);
  for (const { message, remedy } of checkSpelling()) console.error(plain(`Warning: ${message}. ${remedy}`));
}

/** The settings with this shell's variables on top, after those warnings. */
export function currentSettings(): Config {
  warnOfSettings();
  return loadSettings();
}
