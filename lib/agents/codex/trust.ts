// Codex skips a hook without a word until the user has trusted it. We only ever read that trust.
import { parse, TomlError } from "smol-toml";
import { attempt } from "../../platform/errors.ts";
import { readObject, readText, realPath } from "../../platform/files.ts";
import { homePath } from "../../platform/paths.ts";
import { asList, asObject, asText, type JsonObject } from "../../session/json.ts";
import { askAppServer } from "./app_server.ts";

const OURS = /vibemon.* hook codex\b/;

/** Codex's `config.toml`, or nothing if it cannot be read. */
export function readCodexConfig(root: string): JsonObject {
  return attempt(() => parse(readText(`${root}/config.toml`) ?? "")) ?? {};
}

/** The line at which `config.toml` stops being TOML, if it does. */
export function brokenConfigLine(root: string): number | undefined {
  try {
    parse(readText(`${root}/config.toml`) ?? "", { integersAsBigInt: true });
  } catch (error) {
    if (error instanceof TomlError) return error.line;
  }
}

/** Where our handlers stand in a `hooks` table, as Codex names the places: "pre_tool_use:0:0". */
export function ourPlaces(hooks: unknown, ours: RegExp = OURS): { event: string; place: string }[] {
  return Object.entries(asObject(hooks)).flatMap(([event, groups]) =>
    asList(groups).flatMap((group, groupIndex) =>
      asList(asObject(group).hooks).flatMap((handler, index) => {
        const place = `${event.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase()}:${groupIndex}:${index}`;
        return ours.test(JSON.stringify(handler)) ? [{ event, place }] : [];
      })
    )
  );
}

/** The events whose hook of ours Codex will skip. */
export async function untrustedEvents(root: string): Promise<string[]> {
  const trusted = await trustedKeys(root);
  return ourPlaces(readObject(`${root}/hooks.json`)?.hooks)
    .filter(({ place }) => !trusted.some((key) => key.endsWith(`hooks.json:${place}`)))
    .map(({ event }) => event);
}

// Only Codex can say whether a stored hash still fits. With the editor extension alone there is no command to ask, and
// a stored hash is taken as trust.
async function trustedKeys(root: string): Promise<string[]> {
  const cwd = homePath();
  const options = { program: "codex", env: { CODEX_HOME: root }, cwd, timeoutMs: 10_000 };
  const [reply] = await askAppServer([{ method: "hooks/list", params: { cwds: [cwd] } }], options);
  if (reply && "result" in reply) {
    const hooks = asList(reply.result.data).flatMap((entry) => asList(asObject(entry).hooks)).map(asObject);
    return hooks.filter((hook) => hook.trustStatus === "trusted" && hook.enabled !== false).flatMap(({ key }) =>
      asText(key) ?? []
    );
  }
  const records = Object.entries(asObject(asObject(readCodexConfig(root).hooks).state));
  const folders = [root, realPath(root)];
  return records
    .filter(([key, record]) => folders.some((folder) => isFileOf(key, folder)) && asObject(record).trusted_hash)
    .map(([key]) => key);
}

function isFileOf(key: string, folder: string): boolean {
  return key.replaceAll("\\", "/").startsWith(`${folder.replaceAll("\\", "/")}/hooks.json:`);
}
