// Which hub a repository talks to, and how a request gets there.
import { runningHub } from "../hub/address.ts";
import { wakeHub } from "../journal/wake.ts";
import { describeRefusal, type Reply, request, secureAddress, usableToken } from "../outputs/request.ts";
import { messageOf, UserError } from "../platform/errors.ts";
import { homePath } from "../platform/paths.ts";
import { sleep } from "../platform/run.ts";
import { parseObject } from "../session/json.ts";
import { postToLoopback } from "./loopback.ts";
import { API } from "./protocol.ts";
import type { SharedHub, TeamSettings } from "./settings.ts";

/** How long anything but a hook waits for a hub. */
const PATIENCE_MS = 5_000;
const POLL_MS = 10;

export interface Link {
  settings: TeamSettings;
  /** Without it, the local hub. */
  hub?: SharedHub | undefined;
}

/** What to do about a hub that cannot be used. */
export const HUB_REMEDY = 'Check the hub, or run "vibemon team connect".';

/** The hub could not be reached or could not answer just now, so the same request may succeed later. */
export class HubDown extends UserError {}

/** The link that applies here. The variables count only together, so a stored token never follows one. */
export function linkOf(settings: TeamSettings): Link {
  const [url, token] = [Deno.env.get("VIBEMON_TEAM_URL"), Deno.env.get("VIBEMON_TEAM_TOKEN")];
  return { settings, hub: url && token ? sharedHub(url, token) : settings.hub };
}

/** A hub's address and token, checked and in their one spelling. */
export function sharedHub(address: string, token: string): SharedHub {
  return { url: secureAddress(address), token: usableToken(token.trim()) };
}

/**
 * Where the outbox and the sessions' records are. Each hub has its own, so that nothing meant for one reaches another.
 * So has a token from the variables, which may be for another repository or author than the stored one.
 */
export function linkFolder({ settings, hub }: Link): string {
  const source = hub?.token === settings.hub?.token ? "stored" : "variables";
  const name = hub ? `${source}-${encodeURIComponent(hub.url).slice(0, 200)}` : "local";
  return homePath("team", "links", settings.id, name);
}

/** The hub, in words. */
export function describeLink({ hub }: Link): string {
  return hub ? `the hub at ${hub.url}` : "the local hub";
}

/** Sends one request. It throws `HubDown` if no answer came in time, and a plain `UserError` for a refusal. */
export async function askTeam<Answer>(
  link: Link,
  { action, json = {}, budgetMs = PATIENCE_MS }: { action: "sync" | "overview"; json?: object; budgetMs?: number },
): Promise<Answer> {
  const deadline = performance.now() + budgetMs;
  const path = link.hub ? `${API}/${action}` : `${API}/local/${link.settings.id}/${action}`;
  let reply: Omit<Reply, "headers">;
  try {
    const { url, token } = link.hub ?? await localHub(deadline);
    const post = { json, token, budgetMs: Math.max(1, Math.ceil(deadline - performance.now())) };
    // Plain HTTP was accepted only for loopback.
    reply = await (url.startsWith("http:") ? postToLoopback(new URL(url + path), post) : request(url + path, post));
  } catch (error) {
    throw new HubDown(`Cannot reach ${describeLink(link)}: ${messageOf(error)}.`);
  }
  const answer = parseObject(reply.text);
  if (reply.ok && typeof answer?.repository === "string") return answer as Answer;
  const cause = reply.ok || reply.status === 404
    ? "it is not a vibemon hub's address"
    : describeRefusal(reply as Reply);
  const isPassing = reply.status >= 500 || reply.status === 429;
  throw new (isPassing ? HubDown : UserError)(`Cannot use ${describeLink(link)}: ${cause}.`);
}

async function localHub(deadline: number): Promise<SharedHub> {
  for (; performance.now() < deadline; await sleep(POLL_MS)) {
    const hub = runningHub();
    if (hub) return hub;
    wakeHub();
  }
  throw new Error("it has not started");
}
