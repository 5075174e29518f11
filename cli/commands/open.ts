import type { Input } from "../command.ts";
import { dashboardUrl, hubForViewer, showDashboard } from "../show_dashboard.ts";

export default async function open(input: Input): Promise<void> {
  const hub = await hubForViewer();
  if (input.has("print")) console.log(await dashboardUrl(hub));
  else await showDashboard(hub);
}
