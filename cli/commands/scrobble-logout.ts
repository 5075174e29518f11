import { pinHome } from "../../lib/platform/program.ts";
import { didOf, isKnown, signOut } from "../../lib/scrobble/accounts.ts";
import { resumePublishing } from "../../lib/scrobble/resume.ts";
import { loadAtproto } from "../../lib/scrobble/send.ts";
import { counted } from "../../lib/views/phrases.ts";
import { plain } from "../../lib/views/words.ts";
import type { Input } from "../command.ts";
import { requireAccount, sayNews } from "../scrobble.ts";

export default async function logout(input: Input): Promise<void> {
  pinHome();
  const account = requireAccount(input);
  const did = didOf(account);
  if (!isKnown(did)) return console.log(`${account} is not signed in.`);
  sayNews(did);
  const { signIn, dropped } = await signOut(did);
  console.log(signIn ? `Signed out of ${account}.` : `${account} is not signed in.`);
  if (dropped.length) console.log(`Dropped ${counted(dropped.length, "line")} that had not been published:`);
  for (const text of dropped) console.log(`  ${plain(text)}`);
  resumePublishing();
  if (signIn?.session && !await (await loadAtproto()).revoke(did, signIn)) {
    console.error("Its server could not be told. The tokens are deleted here, and lapse there within two weeks.");
  }
}
