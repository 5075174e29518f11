import { findRepository } from "../../lib/platform/git.ts";
import { enabledPlaces, EVERYWHERE, IN_REPOSITORY, placesCovering } from "../../lib/scrobble/enabled.ts";
import { registrationsFor } from "../../lib/scrobble/registrations.ts";
import { accountsToPublish } from "../../lib/scrobble/resume.ts";
import type { Input } from "../command.ts";
import { Dialogue } from "../dialogue.ts";

export default function disable(input: Input): number {
  const dialogue = new Dialogue(input);
  const everywhere = input.has("everywhere");
  const covering = everywhere ? enabledPlaces() : placesCovering(Deno.cwd());
  const leaving = covering.filter(({ name }) => everywhere || name !== EVERYWHERE);
  for (const owner of leaving) dialogue.change({ owner, wanted: [] });
  // A repository that was moved still has the hooks, though they are on record under its old path.
  const root = findRepository(Deno.realPathSync("."))?.root;
  if (root && !leaving.some((owner) => owner.root === root)) {
    const owner = { name: IN_REPOSITORY, root };
    dialogue.change({ owner, wanted: [], unwanted: registrationsFor(owner, { allowPosts: true }) });
  }
  if (leaving.length < covering.length) {
    console.error('Scrobbling is still on here, as it is on everywhere. Run "vibemon scrobble disable --everywhere".');
    return 1;
  }
  if (dialogue.dryRun) return 0;
  console.log(`Scrobbling is off ${everywhere ? "everywhere" : "here"}.`);
  if (accountsToPublish().length) {
    console.log('Lines that were already posted will still be published. "vibemon scrobble logout" drops them.');
  }
  return 0;
}
