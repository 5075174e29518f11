import { UserError } from "../../lib/platform/errors.ts";
import { pinHome } from "../../lib/platform/program.ts";
import { didOf, listAccounts, loginRemedy } from "../../lib/scrobble/accounts.ts";
import { LINES_A_MINUTE } from "../../lib/scrobble/drain.ts";
import { flush } from "../../lib/scrobble/flush.ts";
import { readLimits } from "../../lib/scrobble/limits.ts";
import { resumePublishing } from "../../lib/scrobble/resume.ts";
import { listLines } from "../../lib/scrobble/spool.ts";
import { counted } from "../../lib/views/phrases.ts";
import type { Input } from "../command.ts";
import { onlyAccount, sayNews } from "../scrobble.ts";

export default async function scrobbleFlush(input: Input): Promise<number> {
  pinHome();
  const { retryFor } = readLimits(input.value("retry-for"));
  const named = onlyAccount(input);
  const accounts = listAccounts().filter((did) => named === undefined || did === didOf(named));
  if (named && !accounts.length) throw new UserError(`Cannot flush: ${named} is not signed in. ${loginRemedy(named)}`);
  accounts.forEach(sayNews);
  const longest = Math.max(0, ...accounts.map((did) => listLines(did).length));
  if (longest > LINES_A_MINUTE) {
    console.error(`${counted(longest, "line")} are waiting, and ${LINES_A_MINUTE} go out a minute.`);
  }

  const results = await Promise.all(accounts.map((did) => flush(did, { retryFor })));
  accounts.forEach(sayNews);
  const published = results.reduce((sum, { published }) => sum + published, 0);
  const failures = results.flatMap(({ failure }) => failure ?? []);
  if (published || !failures.length) {
    console.log(longest ? `Published ${counted(published, "line")}.` : "Nothing is waiting.");
  }
  for (const failure of failures) console.error(failure);
  resumePublishing();
  return failures.length ? 1 : 0;
}
