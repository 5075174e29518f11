import { loadConfig } from "../../lib/config/load.ts";
import { loadSettings } from "../../lib/config/variables.ts";
import { deviceFlow, verifyToken } from "../../lib/outputs/login.ts";
import { secureAddress, usableToken } from "../../lib/outputs/request.ts";
import { openInBrowser } from "../../lib/platform/browser.ts";
import { UserError } from "../../lib/platform/errors.ts";
import { editConfig, otherHubs } from "../../lib/setup/config_file.ts";
import { plain } from "../../lib/views/words.ts";
import type { Input } from "../command.ts";
import { valueOrInput } from "../secret.ts";

const CLOUD = "https://vibemon.io";

export default async function login(input: Input): Promise<void> {
  const hub = input.value("hub");
  if (hub !== undefined && input.has("url")) {
    throw new UserError("Give --url for the cloud or --hub for a hub, not both.");
  }
  // Or a token could be issued that cannot be stored, or go to the default address in place of a mistyped one.
  const { problem } = loadConfig();
  if (problem) throw new UserError(problem);
  const url = secureAddress(hub ?? input.value("url") ?? (loadSettings().vibemon_url || CLOUD));
  const given = input.value("token") ?? (hub ? "-" : Deno.env.get("VIBEMON_WRITE_TOKEN") || undefined);
  const token = given === undefined ? await deviceFlow(url, { invite }) : await checked(given, url);
  editConfig((stored) =>
    hub ? { hub_targets: [...otherHubs(stored, url), { url, token }] } : { vibemon_url: url, vibemon_token: token }
  );
  console.log(`Signed in. This machine now reports to ${url}.`);
}

async function checked(given: string, url: string): Promise<string> {
  const token = usableToken(await valueOrInput(given, `A write token for ${url}`));
  if (!await verifyToken(url, token)) {
    console.error(`Warning: ${url} could not confirm the token. "vibemon doctor" will tell.`);
  }
  return token;
}

function invite({ page, code }: { page: string; code: string }): void {
  console.log(`Open ${page} and confirm the code ${plain(code)}.`);
  if (Deno.stdout.isTerminal()) openInBrowser(page);
}
