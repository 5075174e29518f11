// OpenClaw's sessions can have targets of their own, in the plugin's entry of openclaw.json.
import JSON5 from "json5";
import type { Config } from "../config/schema.ts";
import { withCloud } from "../config/variables.ts";
import { attempt } from "../platform/errors.ts";
import { readText } from "../platform/files.ts";
import { absolute } from "../platform/paths.ts";
import { asList, asObject, asText } from "../session/json.ts";

const DESKTOP = "http://127.0.0.1:19280";

/** Where OpenClaw keeps its settings. A session's own word for that is not taken, since a repository can set it. */
export function openClawPath(): string {
  const folder = Deno.env.get("OPENCLAW_STATE_DIR") || "~/.openclaw";
  return absolute(Deno.env.get("OPENCLAW_CONFIG_PATH") || `${folder}/openclaw.json`);
}

/** The settings for OpenClaw's sessions: the plugin's own where it has them, else the shared ones. */
export function openClawSettings(shared: Config, text: string | undefined = readText(openClawPath())): Config {
  const own = ["plugins", "entries", "vibemon-bridge", "config"].reduce(
    (parent, key) => asObject(parent[key]),
    asObject(attempt(() => JSON5.parse(text ?? ""))),
  );
  const flag = (key: string): boolean | undefined => typeof own[key] === "boolean" ? own[key] : undefined;
  const ownUrls = asList(own.httpUrls).flatMap((url) => asText(url) ?? []);
  const urls = ownUrls.length ? ownUrls : shared.http_urls;
  const isHttpOn = flag("httpEnabled") ?? urls.length > 0;
  return {
    ...withCloud(shared, { url: asText(own.vibemonUrl), token: asText(own.vibemonToken) }),
    http_urls: isHttpOn ? (urls.length ? urls : [DESKTOP]) : [],
    serial_port: flag("serialEnabled") === false ? null : asText(own.serialPort) ?? shared.serial_port,
    auto_launch: flag("autoLaunch") ?? shared.auto_launch,
    debug: flag("debug") ?? shared.debug,
  };
}
