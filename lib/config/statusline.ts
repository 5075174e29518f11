// `statusline.json`. It is read at every render, so it does without the schema library.
import { exists, listFolder, readObject } from "../platform/files.ts";
import { homePath } from "../platform/paths.ts";

const FILE = "statusline.json";

/** Each toggle's default, by its key without "show_". */
const DEFAULTS = {
  statusline: true,
  needs_you: true,
  project: true,
  git: true,
  model: true,
  tokens: true,
  cost: true,
  duration: false,
  lines: true,
  memory: true,
  usage: true,
  usage_reset: true,
  scrobble: true,
  version: true,
};

export type Toggles = Record<keyof typeof DEFAULTS, boolean>;

/**
 * The toggles, each from its variable, else `statusline.json`, else `config.json`, else its default. A caller who has
 * listed the home gives its names, since opening a file that is not there costs more than reading one.
 */
export function loadToggles(names: string[] = listFolder(homePath())): { show: Toggles; warning?: string } {
  const [own, fallback] = [FILE, "config.json"].map((name) => names.includes(name) ? readObject(homePath(name)) : {});
  const show = { ...DEFAULTS };
  for (const name of Object.keys(DEFAULTS) as (keyof Toggles)[]) {
    const variable = Deno.env.get(`VIBEMON_SHOW_${name.toUpperCase()}`);
    const given = variable || (own?.[`show_${name}`] ?? fallback?.[`show_${name}`] ?? DEFAULTS[name]);
    show[name] = Boolean(given) && given !== "0" && given !== "false";
  }
  return own ? { show } : { show, warning: `${FILE} is not valid JSON` };
}

/** What is wrong with `statusline.json`, if anything is. */
export function togglesFault(): string | undefined {
  const path = homePath(FILE);
  const stored = readObject(path);
  if (!stored) return exists(path) ? `${path} is not a JSON object in UTF-8, so it is ignored` : undefined;
  const keys = Object.keys(DEFAULTS).map((name) => `show_${name}`);
  const unknown = Object.keys(stored).find((key) => key.startsWith("show") && !keys.includes(key));
  if (unknown) return `${JSON.stringify(unknown)} in ${path} is not one of ${keys.join(", ")}`;
  const wrong = keys.find((key) => typeof (stored[key] ?? true) !== "boolean");
  return wrong && `${wrong} in ${path} must be true or false`;
}
