import * as v from "valibot";
import { messageOf } from "../platform/errors.ts";
import { exists, fileStamp } from "../platform/files.ts";
import { homePath } from "../platform/paths.ts";
import type { JsonObject } from "../session/json.ts";
import { parseJsonObject } from "./json.ts";
import { type Config, ConfigSchema } from "./schema.ts";

const MAX_BYTES = 1024 * 1024;

export interface LoadedConfig {
  config: Config;
  /** Why defaults are in use in place of the file, or of some of its values. */
  problem?: string;
}

let latest: (LoadedConfig & { stamp: string }) | undefined;

/** The settings file. */
export function configPath(): string {
  return homePath("config.json");
}

/** The settings as the file now has them. It is read again only when it has changed, so call this freely. */
export function loadConfig(): LoadedConfig {
  const stamp = configPath() + fileStamp(configPath());
  if (latest?.stamp !== stamp) latest = { ...readConfig(configPath()), stamp };
  return latest;
}

/** The settings that these values give. It throws, naming each key that is wrong but never its value. */
export function parseConfig(values: JsonObject): Config {
  const { config, faults } = salvageConfig(structuredClone(values));
  if (faults.length) throw new Error(faults.join(", "));
  return config;
}

/** Takes each wrong key out of `values`, so that it costs no other. No default may send anything anywhere. */
export function salvageConfig(values: JsonObject): { config: Config; faults: string[] } {
  // VibeMon reads one text as a list, and null as unset.
  if (typeof values.http_urls === "string") values.http_urls = splitList(values.http_urls);
  const faults: string[] = [];
  while (true) {
    const result = v.safeParse(ConfigSchema, values, { abortEarly: true });
    if (result.success) return { config: result.output, faults };
    const [issue] = result.issues;
    // A list goes as a whole, and so does an object that lacks a key.
    const steps = issue.path!.filter((step) => step.value !== undefined);
    const { input, key, value } = steps.find((step) => Array.isArray(step.value)) ?? steps.at(-1)!;
    if (value !== null) faults.push(describeIssue(issue));
    delete (input as JsonObject)[key as string];
  }
}

/** The items of a list that is written with commas. */
export function splitList(text: string): string[] {
  return text.split(",").map((item) => item.trim()).filter(Boolean);
}

function readConfig(path: string): LoadedConfig {
  try {
    const { config, faults } = salvageConfig(parseJsonObject(readBody(path).trimEnd() || "{}"));
    if (!faults.length) return { config };
    return { config, problem: `In ${path}, ${faults.join(", ")}. The default applies there until you correct it.` };
  } catch (error) {
    const problem = `Cannot use ${path}: ${messageOf(error)}. The defaults apply until you correct or delete it.`;
    return { config: parseConfig({}), problem };
  }
}

function readBody(path: string): string {
  if (!exists(path)) return "";
  if (Deno.statSync(path).size > MAX_BYTES) throw new Error("it is larger than 1 MiB");
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(Deno.readFileSync(path));
  } catch (error) {
    throw error instanceof TypeError ? new Error("it is not UTF-8 text") : error;
  }
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const key = v.getDotPath(issue);
  if (issue.input === undefined) return `${key} is missing`;
  return `${key} must ${issue.type === "regex" ? "match" : "be"} ${issue.expected}`;
}
