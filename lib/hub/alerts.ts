// The hub's side of alerts: it offers each to the editors, and serves the mute switch.
import type { Hono } from "hono";
import { Alerter } from "../outputs/alerts/alerter.ts";
import { mute, readMute, unmute } from "../outputs/alerts/mute.ts";
import { parseObject } from "../session/json.ts";
import type { SessionView, Snapshot } from "../session/snapshot.ts";
import { Offers } from "./offers.ts";
import type { Hub, Service } from "./service.ts";

/** Starts the service, which does nothing while no session or account could be the subject of an alert. */
export function startAlerts(hub: Hub): Service {
  const offers = new Offers(hub, "alert");
  const ended: SessionView[] = [];
  const alerter = new Alerter((alert) => offers.make(alert));
  return {
    routes(app: Hono): void {
      app.post("/api/v1/alerts/:id/claim", offers.claim);
      app.get("/api/v1/mute", (context) => context.json(readMute(Date.now())));
      app.post("/api/v1/mute", async (context) => {
        const muted = parseObject(await context.req.text())?.muted;
        if (typeof muted !== "boolean") return context.json({ error: 'Send {"muted": true} or false' }, 400);
        if (muted) mute(Infinity);
        else unmute();
        return context.json(readMute(Date.now()));
      });
    },
    onChange: (_: Snapshot, justEnded: SessionView[]): void => void ended.push(...justEnded),
    onTick(now: number): void {
      const snapshot = hub.snapshot();
      const isQuiet = !ended.length && !snapshot.accounts.length && !snapshot.sessions.some(couldAlert);
      if (!isQuiet || alerter.isBusy(now)) alerter.check(snapshot, { now, ended: ended.splice(0) });
    },
    isBusy: (): boolean => alerter.isBusy(Date.now()),
  };
}

function couldAlert({ signal }: SessionView): boolean {
  return signal !== "working" && signal !== "idle";
}
