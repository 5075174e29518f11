// The dashboard's page, which is one file and holds no data.
import type { Handler } from "hono";
import { readAsset } from "../platform/program.ts";
import { bearerOf, isSignIn } from "./guard.ts";

/** What the bundler makes. */
export interface Page {
  body: string;
  /** It allows the page's own script and style, and no request. */
  policy: string;
}

/** What comes before `body`. */
export const HEAD = '<!doctype html><html lang="en"><meta charset="utf-8">';

/** Serves the page. A reload comes with no pass in its address, so the page is also the body of the 401. */
export function servePage(asset: string, token: string): Handler {
  return async (context) => {
    const { body, policy }: Page = JSON.parse(await readAsset(asset));
    const isSignedIn = await isSignIn(context.req.query("token") ?? bearerOf(context), token);
    return context.html(HEAD + body, isSignedIn ? 200 : 401, {
      "content-security-policy": `${policy}; connect-src 'self'; frame-ancestors 'none'`,
      "referrer-policy": "no-referrer",
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
    });
  };
}
