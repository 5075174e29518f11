// The dashboard's page, which holds no data: served, or as a file.
import type { Handler } from "hono";
import { browserFolders } from "../platform/browser.ts";
import { readText, replaceFile } from "../platform/files.ts";
import { readAsset } from "../platform/program.ts";
import { type HubAddress, runningHub } from "./address.ts";
import { isSignedIn } from "./guard.ts";
import type { Service } from "./service.ts";

/** What the bundler makes. */
export interface Page {
  body: string;
  /** It allows the page's own script and style, and no request. */
  policy: string;
}

const HEAD = '<!doctype html><html lang="en"><meta charset="utf-8">';

/** Serves the page. A reload comes with no pass in its address, so the page is also the body of the 401. */
export function servePage(asset: string, token: string): Handler {
  return async (context) => {
    const { body, policy }: Page = JSON.parse(await readAsset(asset));
    const status = await isSignedIn(context, { token, given: context.req.query("token") }) ? 200 : 401;
    return context.html(HEAD + body, status, {
      "content-security-policy": `${policy}; connect-src 'self'; frame-ancestors 'none'`,
      "referrer-policy": "no-referrer",
      "cache-control": "no-store",
      "x-content-type-options": "nosniff",
    });
  };
}

/**
 * Writes the page as a private file that is signed in for good, and returns its path. A browser that reloads a file
 * never runs the page of whoever else may have taken the hub's port.
 */
export async function writePage({ url, token }: HubAddress, path: string): Promise<string> {
  const { body, policy }: Page = JSON.parse(await readAsset("dashboard"));
  const head = `<meta http-equiv="content-security-policy" content="${policy}; connect-src ${url}">` +
    `<meta name="hub" content="${encodeURIComponent(JSON.stringify({ url, token }))}">`;
  replaceFile(path, HEAD + head + body);
  return path;
}

/** Writes this home's page files anew as the hub starts, so that a bookmark follows an upgrade or a change of port. */
export function startPageFiles(): Service {
  let hub: HubAddress | undefined;
  return {
    onTick(): void {
      if (hub) return;
      hub = runningHub();
      if (hub) { for (const path of pageFiles(hub.token)) writePage(hub, path); }
    },
  };
}

function pageFiles(token: string): string[] {
  return browserFolders().flatMap((folder) => [`${folder}/dashboard.html`, `${folder}/widget.html`])
    .filter((path) => readText(path)?.includes(token));
}
