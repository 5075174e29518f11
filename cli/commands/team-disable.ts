import { clearProblem } from "../../lib/platform/problems.ts";
import { committedGoal, teamGoal } from "../../lib/team/registrations.ts";
import { withdrawClashes } from "../../lib/team/sessions.ts";
import { repositoryHere, saveSettings, settingsOf } from "../../lib/team/settings.ts";
import type { Input } from "../command.ts";
import { Dialogue } from "../dialogue.ts";

export default function teamDisable(input: Input): void {
  const dialogue = new Dialogue(input);
  const repository = repositoryHere();
  const known = settingsOf(repository);
  if (!known) return console.log(`Team context was never on in ${repository.name}.`);
  const settings = { ...known, enabled: false };
  // First, so that the hooks are silent even if a file cannot be edited.
  if (!dialogue.dryRun) {
    saveSettings(settings);
    withdrawClashes({ settings, hub: settings.hub });
    for (const source of ["team", "team report", "team summariser", "team write-up"]) clearProblem(source);
  }
  dialogue.change(teamGoal(repository, settings));
  if (input.has("repo")) dialogue.change(committedGoal(repository, { wanted: false }));
  if (!dialogue.dryRun) console.log(`Team context is off in ${repository.name}. What was recorded is kept.`);
}
