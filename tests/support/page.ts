import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { until } from "./sandbox.ts";
import { recordCalls } from "./viewer.ts";

/** The address of the file that `vibemon open` or `vibemon widget` hands to the default browser. Linux only. */
export async function pageFile(box, command) {
  const opened = recordCalls(box, "xdg-open");
  await box.ok([command], { env: { DISPLAY: "none", PATH: box.bin } });
  return pathToFileURL(await until(() => opened()[0]?.[0])).href;
}

/** Opens an address in a new tab, which notes in `page.faults` each error, policy violation and outside request. */
export async function openPage(browser, address, { hubUrl, ...options } = {}) {
  const page = Object.assign(await (await browser.newContext(options)).newPage(), { faults: [] });
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && page.faults.push(message.text()));
  const isOurs = (url) => [new URL(address).origin, hubUrl].includes(new URL(url).origin);
  page.on("request", (request) => isOurs(request.url()) || page.faults.push(request.url()));
  await page.goto(address);
  return page;
}

/** Requires that axe finds nothing, that nothing runs off the side, and that the page has had no fault. */
export async function assertSound(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run()");
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => [id, html, failureSummary])),
    [],
  );
  assert.equal(await page.evaluate("document.documentElement.scrollWidth > innerWidth"), false);
  assert.deepEqual(page.faults, []);
}
