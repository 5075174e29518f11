import assert from "node:assert/strict";
import { PASSWORD, realAtproto } from "../rig/atproto.ts";
import { realClaude } from "../rig/claude.ts";
import { launchBrowser } from "../support/browser.ts";
import { until } from "../support/sandbox.ts";
import { addressIn, BOT, scrobbling } from "../support/scrobble.ts";
import { LINUX, sandboxTest } from "../support/test.ts";
import { openTerminal } from "../support/tmux.ts";

/** The publishers that this sandbox's hub has started. */
function publishersOf({ pid }) {
  const children = [...Deno.readDirSync(`/proc/${pid}/task`)]
    .flatMap(({ name }) => Deno.readTextFileSync(`/proc/${pid}/task/${name}/children`).split(" ").filter(Boolean));
  return children.filter((child) => Deno.readTextFileSync(`/proc/${child}/cmdline`).includes("publish")).map(Number);
}

sandboxTest("scrobbling to a real PDS", async (box, { step }) => {
  const network = await realAtproto(box);
  const [did] = await Promise.all([network.createAccount(BOT), network.createAccount("alice.test", { bot: false })]);
  const { run, ok } = await scrobbling(box, { signedIn: [] });
  const texts = async () => (await network.records(did)).map(({ value }) => value.text);
  const status = async () => JSON.parse(await ok(["status", "--json"])).accounts[0];
  const signIn = `.vibemon/scrobble/accounts/${did.replaceAll(":", "_3A")}/sign-in.json`;
  const uris = [];
  const post = async (text) => uris.push((await ok(["post", text], { env: { VIBESCROBBLE_MODEL: "model-1" } })).trim());

  await step("an account without the label is refused", async () => {
    const { code, stderr } = await run(["login", "--as", "alice.test", ...network.flags]);
    assert.equal(code, 1);
    assert.match(stderr, /lacks the "bot" self-label/);
    assert.match((await run(["post", "--as", "alice.test", "👋 Hello"])).stderr, /not signed in/);
  });

  await step("the owner approves in a browser, and lines arrive in order", async () => {
    const address = addressIn(await ok(["login", ...network.flags]));
    await post("1️⃣ Posted while the sign-in was under way");
    const page = await (await launchBrowser(box)).newPage();
    await page.goto(address);
    await page.fill("input[type=password]", PASSWORD);
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: /^Authorize/ }).click();
    await page.waitForURL(({ pathname }) => pathname === "/callback");
    assert.match(await page.textContent("body"), /Signed in/);
    await post("👩‍🔧 Fixing the 購入 total");
    await until(async () => (await texts()).length === 2);
    const { createdAt, ...record } = (await network.records(did))[1].value;
    assert.ok(Date.parse(createdAt));
    const text = "👩‍🔧 Fixing the 購入 total";
    assert.deepEqual(record, { $type: "com.vibescrobble.scrobble", text, emoji: "👩‍🔧", model: "model-1" });
  });

  await step("a publisher that is killed in mid-send doubles nothing", async () => {
    await until(async () => (await status()).waiting === 0);
    network.relay.withholds = true;
    await post("🔪 Written, but never acknowledged");
    await until(async () => (await texts()).length === 3);
    const hub = await box.hub();
    const [publisher] = publishersOf(hub);
    Deno.kill(publisher, "SIGKILL");
    assert.equal([...Deno.readDirSync(box.path(signIn.replace("sign-in.json", "spool")))].length, 1);
    network.relay.withholds = false;
    await until(() => publishersOf(hub).some((pid) => pid !== publisher), "the hub to start another");
    await until(async () => (await status()).waiting === 0);
    assert.equal((await texts()).length, 3);
  });

  await step("a server that is down loses nothing, not even a sign-in that is due for a refresh", async () => {
    await network.stop();
    const stored = box.json(signIn);
    stored.session.tokenSet.expires_at = new Date(0).toISOString();
    box.write(signIn, stored);
    await post("🌙 Posted in the dark");
    await post("🌅 And another");
    assert.match(await until(async () => (await status()).failure), /cannot be reached/);
    await network.restart();
    await until(async () => (await texts()).length === 5, "the backlog", 90_000);
    assert.deepEqual((await network.records(did)).map(({ uri }) => uri), uris);
    assert.notEqual(box.json(signIn).session.tokenSet.refresh_token, stored.session.tokenSet.refresh_token);
  });

  await step("logout ends the sign-in at the server", async () => {
    await until(async () => (await status()).waiting === 0);
    const stored = box.json(signIn);
    assert.deepEqual(await run(["logout"]), { code: 0, stdout: `Signed out of ${BOT}.\n`, stderr: "" });
    box.write(signIn, stored);
    box.write(signIn.replace("sign-in", "progress"), { version: 1, sentAt: [] });
    assert.match((await run(["post", "--wait", "👻 With revoked tokens"])).stderr, /Kept 1 line.*scrobble login/);
    assert.equal((await texts()).length, 5);
  });
}, LINUX);

sandboxTest("scrobbling in the real Claude Code", async (box, { step }) => {
  const { server, ok, cwd } = await scrobbling(box);
  await ok(["enable", "--yes", "--allow-posts"]);
  // Claude Code writes its transcript a moment late, and the scripted model takes no time.
  const post = (text, output_tokens) => ({
    tools: [{
      name: "Bash",
      input: { command: `sleep 0.5; ${box.program} scrobble post '${text}'`, description: "Post" },
    }],
    usage: { output_tokens },
  });
  const delegate = (prompt) => ({
    tools: [{
      name: "Agent",
      input: {
        description: "Help",
        prompt,
        subagent_type: "general-purpose",
        model: "haiku",
        run_in_background: false,
      },
    }],
    usage: { output_tokens: 1000 },
  });
  const claude = await realClaude(box, {
    "Delegate twice": [delegate("Stay silent"), delegate("Say it"), post("🧭 Delegated", 2000), { text: "Finished." }],
    "Stay silent": [{ text: "I would rather not." }],
    "Say it": [{ ...post("🔍 Surveyed", 7), text: "Posting." }, { text: "Surveyed." }],
    "Carry on": [post("🍴 Forked", 30), { text: "Done." }],
  }, { cwd });
  const turn = async (prompt, ...args) => {
    const { stdout, stderr } = await claude.turn(prompt, { args: ["--output-format", "json", ...args] });
    assert.ok(stdout, stderr);
    return JSON.parse(stdout);
  };
  const posts = async () => JSON.parse(await ok(["usage", "--json"])).posts;
  const requestsWith = (prompt) =>
    claude.requests.filter(({ messages, tools }) => tools?.length && JSON.stringify(messages[0]).includes(prompt));
  const lastRequestWith = (prompt) => requestsWith(prompt).at(-1);
  const mentions = (prompt, words) => JSON.stringify(lastRequestWith(prompt).messages).split(words).length - 1;
  const { session_id: session } = await turn("Delegate twice");

  await step("a subagent that has not posted is held exactly once, and one that has is not", () => {
    assert.equal(requestsWith("Stay silent").length, 2);
    assert.ok(mentions("Stay silent", "You have not posted a scrobble"));
    assert.equal(mentions("Say it", "You have not posted a scrobble"), 0);
    assert.equal(mentions("Say it", "The user has turned on scrobbling"), 1);
    assert.equal(mentions("Delegate twice", `You post as ${BOT}`), 1);
  });

  await step("each post has its own context's model and tokens", async () => {
    await until(() => server.records.size === 2);
    assert.deepEqual([...server.records.values()].map(({ text, model }) => [text, model]), [
      ["🔍 Surveyed", lastRequestWith("Say it").model],
      ["🧭 Delegated", lastRequestWith("Delegate twice").model],
    ]);
    assert.notEqual(lastRequestWith("Say it").model, lastRequestWith("Delegate twice").model);
    assert.deepEqual((await posts()).map(({ tokens }) => tokens.outputTokens), [7, 4000]);
  });

  await step("the session's files go when it ends", () => {
    const left = [...Deno.readDirSync(box.path(`.vibemon/scrobble/sessions/${session}`))];
    assert.deepEqual(left.map(({ name }) => name), ["voice.jsonl"]);
  });

  await step("a fork's copied history is not counted", async () => {
    await turn("Carry on", "--resume", session, "--fork-session");
    const { text, tokens } = (await posts()).at(-1);
    assert.equal(text, "🍴 Forked");
    assert.equal(tokens.outputTokens, 30);
  });
}, LINUX);

sandboxTest("scrobbling everywhere is asked about twice, and Enter alone declines", async (box) => {
  // tmux does not always collect the status of a pane that has ended.
  const reporting = ["sh", "-c", '"$@"; echo "Exited with $?"; read -r line', "sh"];
  const terminal = await openTerminal(box, [...reporting, ...box.command, "scrobble", "enable", "--everywhere"]);
  await terminal.shows(/Every line is public[^]*Let agents in every folder post publicly/);
  await terminal.press("y");
  await terminal.shows(/private repositories.*Are you sure/);
  await terminal.press("Enter");
  await terminal.shows(/Exited with 1$/m);
  assert.ok(!box.has(".claude/settings.json"));
}, LINUX);
