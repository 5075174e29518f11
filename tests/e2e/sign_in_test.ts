// A browser stays signed in, and a mock that stands for another user of the machine learns nothing.
import assert from "node:assert/strict";
import { launchBrowser } from "../support/browser.ts";
import { assertSound, openPage, pageFile } from "../support/page.ts";
import { appendEvents } from "../support/payloads.ts";
import { until } from "../support/sandbox.ts";
import { LINUX, sandboxTest } from "../support/test.ts";
import { openHub } from "../support/viewer.ts";

async function serve(box, port = 0) {
  const server = box.spawn([...box.command, "hub", "serve", "--listen", String(port)]);
  const hub = await box.hub();
  return { ...hub, port: Number(new URL(hub.url).port), kill: () => (server.kill("SIGKILL"), server.status) };
}

/** A server on this port that notes each request's address and headers. */
function neighbourAt(box, port, answer = () => new Response("neighbour")) {
  const heard = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, ({ url, headers }) => {
    heard.push({ url: new URL(url), headers: Object.fromEntries(headers) });
    return answer(new URL(url), heard.length);
  });
  box.defer(() => server.shutdown());
  return { heard, port: server.addr.port, leave: () => server.shutdown() };
}

sandboxTest("what open gives the browser outlives the hub, and a reload never runs a neighbour's page", async (box) => {
  appendEvents(box, { session: "s", kind: "prompt", facts: { project: "shop" } });
  const first = await serve(box);
  const [browser, file] = [await launchBrowser(box), await pageFile(box, "open")];
  const page = await openPage(browser, file, { hubUrl: first.url });
  for (const text of ["waiting for you", "Checked"]) await page.getByText(text).waitFor();
  await page.getByRole("button", { name: "Mute alerts" }).click();
  await page.getByRole("button", { name: "Unmute alerts" }).waitFor();
  await assertSound(page);

  await first.kill();
  const neighbour = neighbourAt(box, first.port);
  await page.reload();
  await page.getByText("Disconnected.").waitFor();
  assert.deepEqual([...new Set(neighbour.heard.map(({ url, headers }) => url.pathname + headers.authorization))], [
    "/healthundefined",
  ]);
  assert.ok(!JSON.stringify(neighbour.heard).includes(first.token));

  await neighbour.leave();
  const second = await serve(box, first.port);
  await page.locator(".card.working").waitFor();

  await second.kill();
  const moved = await serve(box);
  await until(() => box.read(".vibemon/browser/dashboard.html").includes(moved.url));
  await page.reload();
  await page.locator(".card.working").waitFor();
}, LINUX);

sandboxTest("a browser that was closed is still signed in at the printed address after a restart", async (box) => {
  const first = await serve(box);
  const page = await openPage(await launchBrowser(box), (await openHub(box)).address);
  await page.getByText("No session is running").waitFor();
  await page.goto("about:blank");
  await first.kill();
  await serve(box, first.port);
  await page.goto(first.url);
  await page.getByText("No session is running").waitFor();
}, LINUX);

sandboxTest("a page says that it is disconnected if the port accepts it and never answers", async (box) => {
  const first = await serve(box);
  const page = await openPage(await launchBrowser(box), await pageFile(box, "open"));
  await page.getByText("No session is running").waitFor();
  // The page's ten seconds pass in one.
  await page.addInitScript("{ const { timeout } = AbortSignal; AbortSignal.timeout = (ms) => timeout(ms / 10); }");
  await first.kill();
  const answer = Promise.withResolvers();
  neighbourAt(box, first.port, () => answer.promise);
  box.defer(() => answer.resolve(new Response()));
  await page.reload();
  await page.getByText("Disconnected.").waitFor();
}, LINUX);

// Only root can act as another user.
const AS_ROOT = Deno.uid() === 0 ? LINUX : { only: [] };
const NOBODY = 65534;

async function statusFor(uid, url, pass) {
  const args = ["-q", "-s", "-o", "/dev/null", "-w", "%{http_code}", "-H", `authorization: Bearer ${pass}`, url];
  const { stdout } = await new Deno.Command("/usr/bin/curl", { args, uid, cwd: "/", clearEnv: true }).output();
  return Number(new TextDecoder().decode(stdout));
}

sandboxTest("what a neighbour's page finds at the hub's port is of no use to another user", async (box) => {
  const first = await serve(box);
  const page = await openPage(await launchBrowser(box), (await openHub(box)).address);
  await page.getByText("No session is running").waitFor();
  await first.kill();
  const neighbour = neighbourAt(box, first.port);
  await page.reload();
  await page.getByText("neighbour").waitFor();
  const found = await page.evaluate("Object.values({ ...localStorage, ...sessionStorage })");
  assert.equal(found.length, 1);
  assert.ok(!JSON.stringify([found, neighbour.heard]).includes(first.token));

  await neighbour.leave();
  const next = await serve(box, first.port);
  const url = `${next.url}/api/v1/snapshot`;
  assert.deepEqual([await statusFor(NOBODY, url, found), await statusFor(Deno.uid(), url, found)], [401, 200]);
}, AS_ROOT);

sandboxTest("whoever takes the port is sent no pass by an open page, even with the moved hub's help", async (box) => {
  const first = await serve(box);
  const browser = await launchBrowser(box);
  const pages = [
    await openPage(browser, await pageFile(box, "open")),
    await openPage(browser, (await openHub(box)).address),
  ];
  for (const page of pages) await page.getByText("No session is running").waitFor();
  await first.kill();
  const moved = await serve(box);
  const { heard } = neighbourAt(box, first.port, async ({ search }, count) => {
    const answer = await (await moved.fetch(`/health${search}`)).json();
    // By turns it passes on the answer as it is, and under the old address.
    const url = count % 3 ? first.url : answer.url;
    return Response.json({ ...answer, url }, { headers: { "access-control-allow-origin": "*" } });
  });
  for (const page of pages) await page.getByText("Not signed in.").waitFor();
  await until(() => heard.length >= 7);
  assert.deepEqual(heard.filter(({ url, headers }) => url.pathname !== "/health" || headers.authorization), []);
}, LINUX);

sandboxTest("a page on another local port gets neither a cookie, the stored pass nor a referrer", async (box) => {
  const { heard, port } = neighbourAt(box, 0);
  const { address } = await openHub(box);
  const page = await openPage(await launchBrowser(box), address);
  await page.getByText("No session is running").waitFor();
  await page.evaluate(`location = "http://127.0.0.1:${port}/"`);
  await page.getByText("neighbour").waitFor();
  assert.equal(await page.evaluate("localStorage.length + document.cookie + document.referrer"), "0");
  assert.ok(heard.length && !JSON.stringify(heard).includes(new URL(address).searchParams.get("token")));
});
