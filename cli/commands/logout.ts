import { withoutCredentials } from "../../lib/config/address.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { revokeAt } from "../../lib/outputs/login.ts";
import { secureAddress } from "../../lib/outputs/request.ts";
import { UserError } from "../../lib/platform/errors.ts";
import { editConfig, isHubAt, otherHubs } from "../../lib/setup/config_file.ts";
import type { Input } from "../command.ts";

export default async function logout(input: Input): Promise<void> {
  const { config, problem } = loadConfig();
  const hub = input.value("hub");
  const signedIn = hub === undefined
    ? { url: config.vibemon_url ?? "the cloud", token: config.vibemon_token }
    : config.hub_targets.find((target) => isHubAt(target, hub));
  // The hub goes on reporting despite a mistake in another key, so that must not stand in the way.
  if (problem && !signedIn?.token) throw new UserError(problem);
  if (!signedIn) throw new UserError(`${withoutCredentials(hub!)} is not in hub_targets. "vibemon config" lists them.`);
  if (!signedIn.token && !hub) return console.log("You are not signed in to the cloud.");
  if (input.has("revoke")) await revokeAt(secureAddress(signedIn.url), signedIn.token!);
  editConfig((stored) => hub === undefined ? { vibemon_token: "" } : { hub_targets: otherHubs(stored, hub) });
  const fate = input.has("revoke") ? "is revoked" : "stays valid there until it is revoked";
  console.log(`Signed out of ${withoutCredentials(signedIn.url)}. The token ${fate}.`);
}
