// The hub's side of a browser's sign-in.
import type { Handler, Hono } from "hono";
import { passOf, proofOf } from "../views/proof.ts";
import { homeToken, runningHub } from "./address.ts";
import type { Service } from "./service.ts";

const RUN = crypto.randomUUID();

/** The pass that is good until this hub exits. */
export function currentPass(token: string): Promise<string> {
  return passOf(token, RUN);
}

/** Says that the hub is up, and with `?challenge=`, proves that it knows this run's pass, or that of `&run=`. */
export function answerHealth(token: string): Handler {
  return async (context) => {
    const challenge = context.req.query("challenge");
    if (!challenge) return context.json({ status: "ok" });
    const url = runningHub()?.url;
    if (!url) return context.json({ error: "The hub is starting or stopping" }, 503);
    const proof = await proofOf(await passOf(token, context.req.query("run") ?? RUN), { challenge, url });
    return context.json({ status: "ok", url, run: RUN, proof });
  };
}

/** Gives the pass for the token, and the token for the pass: with that in its memory, an open page outlives the hub. */
export function startSignIn(): Service {
  const token = homeToken();
  return {
    routes(app: Hono): void {
      app.post("/api/v1/sign-in", async (context) => context.json({ token, pass: await currentPass(token) }));
    },
  };
}
