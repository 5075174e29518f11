import type { Finding } from "../../lib/agents/agent.ts";
import { loadConfig } from "../../lib/config/load.ts";
import type { Alert } from "../../lib/outputs/alerts/alert.ts";
import { deliver, remedyFor } from "../../lib/outputs/alerts/deliver.ts";
import { UserError } from "../../lib/platform/errors.ts";
import { printFindings } from "../findings.ts";

export default async function testAlerts(): Promise<number> {
  const { config, problem } = loadConfig();
  if (problem) throw new UserError(problem);
  const [title, body] = ["vibemon can reach you", "This is a test alert"];
  const alert: Alert = { id: crypto.randomUUID(), kind: "finished", title, body, sessionKey: null };
  const deliveries = await deliver(alert, { settings: config.alerts, claimed: Promise.resolve(false) });
  if (!deliveries.length) throw new UserError('Every channel is off. Turn one on under "alerts" in config.json.');
  printFindings(
    deliveries.map(({ channel: subject, setting, error }): Finding =>
      error
        ? { level: "problem", subject, message: error, remedy: remedyFor(setting) }
        : { level: "ok", subject, message: "sent" }
    ),
  );
  return Number(deliveries.some(({ error }) => error));
}
