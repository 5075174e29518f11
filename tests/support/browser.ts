import { chromium } from "playwright-core";
import { whichSync } from "which";

/** Starts the system's Chromium, which is closed when the sandbox goes. VIBEMON_TEST_BROWSER names another. */
export async function launchBrowser(box, options = {}) {
  const browser = await chromium.launch({
    executablePath: Deno.env.get("VIBEMON_TEST_BROWSER") ?? whichSync("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
    env: box.env,
    ...options,
  });
  box.defer(() => browser.close());
  return browser;
}
