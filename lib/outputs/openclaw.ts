// OpenClaw's sessions can have targets of their own, in the plugin's entry of openclaw.json.
import JSON5 from "json5";
import * as v from "valibot";
import type { LoadedConfig } from "../config/load.ts";
import type { Config } from "../config/schema.ts";
import { withCloud } from "../config/variables.ts";
import { messageOf } from "../platform/errors.ts";
import { exists } from "../platform/files.ts";
import { absolute } from "../platform/paths.ts";
import { asCount, asObject } from "../session/json.ts";

const DESKTOP = "http://127.0.0.1:19280";
const OWN_PATH = ["plugins", "entries", "vibemon-bridge", "config"];

const OwnSchema = v.object({
  ...v.entriesFromList(["httpEnabled", "serialEnabled", "autoLaunch", "debug"], v.nullish(v.boolean())),
  ...v.entriesFromList(["serialPort", "vibemonUrl", "vibemonToken"], v.nullish(v.string())),
  httpUrls: v.nullish(v.array(v.string())),
});

type Own = v.InferOutput<typeof OwnSchema>;

/** Where OpenClaw keeps its settings. A session's own word for that is not taken, since a repository can set it. */
export function openClawPath(): string {
  const folder = Deno.env.get("OPENCLAW_STATE_DIR") || "~/.openclaw";
  return absolute(Deno.env.get("OPENCLAW_CONFIG_PATH") || `${folder}/openclaw.json`);
}

/** The settings for OpenClaw's sessions: the plugin's own where it has them, else the shared ones. */
export function openClawSettings(shared: Config, read: () => string = readOpenClaw): LoadedConfig {
  try {
    return { config: withOwn(shared, parseOwn(read())) };
  } catch (error) {
    // The file may well say that these sessions are to go somewhere else, or nowhere.
    const config = {
      ...shared,
      http_urls: [],
      serial_port: null,
      vibemon_token: "",
      hub_targets: [],
      auto_launch: false,
    };
    const problem = `Cannot use ${openClawPath()}: ${messageOf(error)}, so OpenClaw's sessions are sent to no target`;
    return { config, problem };
  }
}

function readOpenClaw(): string {
  return exists(openClawPath()) ? Deno.readTextFileSync(openClawPath()) : "{}";
}

// The parsers' own messages can quote the file, which holds tokens.
function parseOwn(text: string): Own {
  let whole: unknown;
  try {
    whole = JSON5.parse(text);
  } catch (error) {
    throw new Error(`it is not valid JSON5 (line ${asCount(asObject(error).lineNumber)})`);
  }
  const given = OWN_PATH.reduce((parent, key) => asObject(parent[key]), asObject(whole));
  const { success, output, issues } = v.safeParse(OwnSchema, given);
  if (success) return output;
  throw new Error(`the plugin's ${v.getDotPath(issues[0])} has the wrong type`);
}

function withOwn(shared: Config, own: Own): Config {
  const ownUrls = own.httpUrls?.filter(Boolean) ?? [];
  const urls = ownUrls.length ? ownUrls : shared.http_urls;
  const isHttpOn = own.httpEnabled ?? urls.length > 0;
  return {
    ...withCloud(shared, { url: own.vibemonUrl || undefined, token: own.vibemonToken || undefined }),
    http_urls: isHttpOn ? (urls.length ? urls : [DESKTOP]) : [],
    serial_port: own.serialEnabled === false ? null : own.serialPort || shared.serial_port,
    auto_launch: own.autoLaunch ?? shared.auto_launch,
    debug: own.debug ?? shared.debug,
  };
}
