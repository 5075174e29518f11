// The hub trusts no neighbour: not another user, another local port or a web page.
import type { Context, MiddlewareHandler, Next } from "hono";
import { cors } from "hono/cors";
import { attempt } from "../platform/errors.ts";
import { isLoopback } from "../platform/network.ts";
import { isOwnConnection } from "../platform/peer.ts";
import { fileKeyOf, passOf, runOf } from "../views/proof.ts";
import { runningHub } from "./address.ts";
import { currentPass } from "./prove.ts";

/** Refuses a request that was addressed to another name, or sent by a page of another origin. Any port will do. */
export async function sameMachine(context: Context, next: Next): Promise<Response | void> {
  if (context.env?.outside) return context.json({ error: "Other machines are not offered this route" }, 404);
  const host = context.req.header("host") ?? "";
  const origin = context.req.header("origin");
  if (!isLoopback(host.replace(/:\d+$/, ""))) {
    return context.json({ error: "The Host must be a loopback address" }, 403);
  }
  if (await isFromOwnFile(context)) return await cors({ maxAge: 600 })(context, next);
  if (origin !== undefined && attempt(() => new URL(origin).host) !== host) {
    return context.json({ error: "Requests from other origins are refused" }, 403);
  }
  await next();
}

/** The bearer token of a request. */
export function bearerOf(context: Context): string {
  return context.req.header("authorization")?.match(/^Bearer (.+)/i)?.[1] ?? "";
}

/** Compares in a time that does not depend on where they differ. */
export function isToken(given: string, token: string): boolean {
  let difference = given.length ^ token.length;
  for (let index = 0; index < token.length; index++) difference |= given.charCodeAt(index) ^ token.charCodeAt(index);
  return difference === 0;
}

/** Whether a request has the token or a browser's pass. An earlier hub's pass counts only from our own user. */
export async function isSignedIn(
  context: Context,
  { token, given = bearerOf(context) }: { token: string; given?: string | undefined },
): Promise<boolean> {
  if (isToken(given, token) || isToken(given, await currentPass(token))) return true;
  return isToken(given, await passOf(token, runOf(given) ?? "")) && isFromOwnUser(context);
}

/** Refuses a request without either. Cookies are not used, since a browser sends them to every local port. */
export function needsToken(token: string): MiddlewareHandler {
  return async (context, next) => {
    if (await isSignedIn(context, { token })) return await next();
    return context.json({ error: "Send the token from hub.json as Authorization: Bearer <token>" }, 401);
  };
}

// A tunnel's end is its user's own program. The Host would name the tunnel's port, so ours is read from the address.
function isFromOwnUser({ env }: Context): boolean {
  const peer: Deno.NetAddr | undefined = env?.remoteAddr;
  const url = runningHub()?.url;
  if (peer?.hostname !== "127.0.0.1" || !url) return false;
  return isOwnConnection({ from: peer.port, to: Number(new URL(url).port) });
}

// A file's origin is "null", as is that of a sandboxed frame on any site.
async function isFromOwnFile({ req }: Context): Promise<boolean> {
  const key = req.query("file");
  const hub = key && runningHub();
  return hub ? isToken(key, await fileKeyOf(hub.token)) : false;
}
