import { pinHome } from "../../lib/platform/program.ts";
import { listAccounts } from "../../lib/scrobble/accounts.ts";
import { isEnabled } from "../../lib/scrobble/enabled.ts";
import { currentIdentity } from "../../lib/scrobble/identity.ts";
import { readLimits } from "../../lib/scrobble/limits.ts";
import { resumePublishing } from "../../lib/scrobble/resume.ts";
import { findingsOf, statusOf, statusOfAll } from "../../lib/scrobble/status.ts";
import type { Input } from "../command.ts";
import { printFindings } from "../findings.ts";
import { newsOf, onlyAccount } from "../scrobble.ts";

export default function status(input: Input): void {
  pinHome();
  // Only for its error: `post` would refuse every line under such a value.
  readLimits();
  const [only, identity, now] = [onlyAccount(input), currentIdentity(), Date.now()];
  const accounts = only
    ? [statusOf(only, now)]
    : statusOfAll(identity.kind === "named" ? identity.account : undefined, now);
  const notices = (only ? accounts.flatMap(({ did }) => did ?? []) : listAccounts()).flatMap(newsOf);
  const enabled = isEnabled(Deno.cwd());
  resumePublishing();
  if (input.has("json")) return console.log(JSON.stringify({ enabled, accounts, notices }, null, 2));

  console.log(enabled ? "Scrobbling is on here." : 'Scrobbling is off here. "vibemon scrobble enable" turns it on.');
  if (!only && identity.kind === "missing") console.log(`Agents cannot post: ${identity.what}.`);
  if (!only && identity.kind === "didbot") console.log("Each agent posts as the identity that didbot gives it.");
  printFindings(accounts.flatMap((account) => findingsOf(account, now)));
  for (const notice of notices) console.log(notice);
}
