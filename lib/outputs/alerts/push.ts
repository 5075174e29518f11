// Alerts that leave the machine, for those who have given an address.
import { fetchUrl, isLoopback } from "../../platform/network.ts";
import type { Alert } from "./alert.ts";

const DEADLINE_MS = 10_000;

/** Publishes to an ntfy topic. The title goes in the query, since a header cannot hold every script. */
export async function pushToNtfy(alert: Alert, { url, token }: { url: string; token: string }): Promise<void> {
  const address = addressOf(url);
  if (token && address.protocol === "http:" && !isLoopback(address.hostname)) {
    throw new Error("the address must begin with https://, or the token would cross the network in clear text");
  }
  address.searchParams.set("title", alert.title);
  address.searchParams.set("priority", alert.kind === "needs-you" || alert.kind === "failed" ? "high" : "default");
  await post(address, { body: alert.body, headers: token ? { authorization: `Bearer ${token}` } : {} });
}

/** Posts the alert as JSON. */
export async function pushToWebhook(alert: Alert, url: string): Promise<void> {
  await post(addressOf(url), { body: JSON.stringify(alert), headers: { "content-type": "application/json" } });
}

function addressOf(text: string): URL {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error("the address must begin with https:// or http://");
  return url;
}

// The path is the secret of a topic or a webhook, so errors name only the host, and no redirect is followed.
async function post(url: URL, init: RequestInit): Promise<void> {
  const signal = AbortSignal.timeout(DEADLINE_MS);
  const reply = await fetchUrl(url, { ...init, method: "POST", redirect: "manual", signal }).catch(() => undefined);
  if (!reply) throw new Error(`${url.host} cannot be reached`);
  await reply.body?.cancel();
  if (!reply.ok) throw new Error(`${url.host} answered ${reply.status}`);
}
