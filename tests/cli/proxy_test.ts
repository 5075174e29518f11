import assert from "node:assert/strict";
import { appendEvents, payloadsFor } from "../support/payloads.ts";
import { until } from "../support/sandbox.ts";
import { mockServer, silentServer } from "../support/targets.ts";
import { POSIX, sandboxTest } from "../support/test.ts";
import { claudeHook, planLimits, signIn, standInClaude } from "../support/usage.ts";

/** A mock's address in a form that is not taken for loopback. A request that missed the proxy would still end there. */
const asRemote = ({ url }) => url.replace("127.0.0.1", "[::ffff:7f00:1]");

sandboxTest("reports for another machine go through the proxy, which gets no token in clear text", async (box) => {
  using board = mockServer(), cloud = silentServer(), proxy = mockServer(), tunnel = silentServer();
  const cloudUrl = asRemote(cloud).replace("http:", "https:");
  box.write(".vibemon/config.json", {
    http_urls: [asRemote(board)],
    vibemon_url: cloudUrl,
    vibemon_token: "vm_secret",
  });
  Object.assign(box.env, { HTTP_PROXY: proxy.url, HTTPS_PROXY: tunnel.url.replace("//", "//me:pass@") });
  appendEvents(box, { kind: "facts", session: "s1", facts: { cwd: box.home, project: "p".repeat(40), context: 41.6 } });
  await box.hook("claude", payloadsFor(box).prompt);

  // A display on another machine is a board, which takes neither decimals nor a long name.
  assert.partialDeepStrictEqual(await proxy.shows("thinking"), { project: "p".repeat(31), memory: 42 });
  const bytes = new Uint8Array(4096);
  const count = await (await until(() => tunnel.connections[0])).read(bytes);
  const opening = new TextDecoder().decode(bytes.subarray(0, count));
  assert.ok(opening.startsWith(`CONNECT ${new URL(cloudUrl).host} `), opening);
  assert.ok(opening.includes(`Basic ${btoa("me:pass")}`), opening);
  assert.doesNotMatch(opening + JSON.stringify(proxy.requests), /vm_secret/);
  for (const command of [["--lock", "p".repeat(40)], ["--reboot"]]) await box.ok(command);
  assert.deepEqual(proxy.requests.filter(({ path }) => path !== "/status").map(({ path, body }) => [path, body]), [
    ["/lock", { project: "p".repeat(31) }],
    ["/reboot", { confirm: true }],
  ]);
  assert.deepEqual([board.requests, cloud.connections], [[], []]);
});

sandboxTest("a CLI that a woken hub asks for usage has the user's proxy and certificates", async (box) => {
  using proxy = mockServer();
  signIn(box, "u1");
  box.write(".vibemon/config.json", { usage_probe: true });
  const claude = standInClaude(box);
  claude.answer({ limits: planLimits(12), first: `env > '${box.path("cli.env")}'` });
  const env = { HTTPS_PROXY: proxy.url, no_proxy: "intranet", NODE_EXTRA_CA_CERTS: box.write("company.pem", "") };
  await claudeHook(box, "s", { event: "UserPromptSubmit", env });

  await until(() => claude.asked().length);
  const given = box.read("cli.env").split("\n");
  for (const [name, value] of Object.entries(env)) assert.ok(given.includes(`${name}=${value}`), name);
}, POSIX);
