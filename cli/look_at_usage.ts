import { loadConfig } from "../lib/config/load.ts";
import { currentSnapshot } from "../lib/monitor/look.ts";
import { importBundle } from "../lib/platform/program.ts";
import type { SessionView } from "../lib/session/snapshot.ts";
import { listOwners } from "../lib/setup/ledger.ts";
import type * as Probe from "../lib/usage/probe.ts";
import { dueProfiles } from "../lib/usage/schedule.ts";
import { loadState, type UsageState } from "../lib/usage/state.ts";
import { surveyProfiles } from "../lib/usage/survey.ts";
import { labelSessions } from "../lib/usage/view.ts";
import type { Input } from "./command.ts";

/** The state and the sessions, once every profile's files have been read and the CLIs that are due have been asked. */
export async function lookAtUsage(input: Input): Promise<{ state: UsageState; rows: SessionView[] }> {
  const { config, problem } = loadConfig();
  if (problem) console.error(`Warning: ${problem}`);
  const rows = currentSnapshot().sessions;
  let state = surveyProfiles(listOwners());
  const refreshAt = input.has("refresh") ? Math.floor(performance.timeOrigin) : undefined;
  const occasion = { allowed: config.usage_probe, attended: true, refreshAt };
  // A refresh also waits for the answer to a question that another process has just put.
  if (refreshAt || dueProfiles(state, { ...occasion, now: Date.now() }).length) {
    await (await importBundle<typeof Probe>("usage-probe")).askProfiles(occasion);
    state = loadState();
  }
  labelSessions(state, rows);
  return { state, rows };
}
