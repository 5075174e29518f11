import assert from "node:assert/strict";
import { appendEvents, journalFile, journalOf, payloadsFor, registeredCommand } from "../support/payloads.ts";
import { sleep } from "../support/sandbox.ts";
import { LINUX, POSIX, sandboxTest } from "../support/test.ts";

const SILENT = { code: 0, stdout: "", stderr: "" };
const bytes = (text) => new TextEncoder().encode(text);

sandboxTest("the journal is private, and holds no prompt, input, output or secret", async (box) => {
  const { prompt, tool, toolEnd } = payloadsFor(box);
  for (const payload of [prompt, tool, toolEnd]) {
    await box.hook("claude", payload, { env: { ANTHROPIC_API_KEY: "secret", TMUX_PANE: "%3" } });
  }
  assert.deepEqual(journalOf(box).map(({ kind }) => kind), ["prompt", "tool-start", "tool-end"]);
  assert.doesNotMatch(box.read(journalFile()), /secret/);
  assert.deepEqual(journalOf(box)[0].facts.terminal, { TMUX_PANE: "%3" });
  const modes = [".vibemon", ".vibemon/journal", journalFile()].map((name) =>
    Deno.statSync(box.path(name)).mode & 0o777
  );
  assert.deepEqual(modes, [0o700, 0o700, 0o600]);
}, POSIX);

sandboxTest("input that makes no sense is met with silence, and left for doctor", async (box) => {
  for (const input of ["", "not json", "[1]", "null", new Uint8Array([0xff, 0xfe, 0]), "[".repeat(200_000)]) {
    await box.hook("claude", input);
  }
  await box.hook("claude", { session_id: { a: 1 }, hook_event_name: "Stop" });
  await box.hook("claude", { session_id: "s", hook_event_name: "constructor" });
  await box.hook("claude", { session_id: "s", hook_event_name: "BrandNew" });
  await box.hook("nobody", payloadsFor(box).prompt);
  assert.deepEqual((await box.status()).sessions, []);
  const { stdout } = await box.run(["doctor"]);
  assert.match(stdout, /unknown events ignored, the latest "BrandNew"/);
  assert.match(stdout, /no such agent/);
  assert.match(stdout, /not JSON/);
});

sandboxTest("a byte order mark, CRLF, a cut-off payload and a huge one are all recorded", async (box) => {
  await box.hook(
    "claude",
    `\uFEFF${JSON.stringify(payloadsFor(box, "marked").prompt, null, 1).replaceAll("\n", "\r\n")}\r\n`,
  );
  await box.hook("claude", JSON.stringify(payloadsFor(box, "cut").prompt).slice(0, -8));
  const { tool, event } = payloadsFor(box, "huge");
  await box.hook("claude", tool);
  await box.hook(
    "claude",
    event("PostToolUse", { tool_name: "Bash", tool_response: "x".repeat(40e6), tool_use_id: "c1" }),
  );
  const states = Object.fromEntries((await box.status()).sessions.map(({ id, state }) => [id, state]));
  assert.deepEqual(states, { marked: "thinking", cut: "thinking", huge: "thinking" });
});

sandboxTest("a pipe that is slow, or never closed, holds up nothing", async (box) => {
  // Through the launcher, since its flags for V8 decide which timers work.
  await box.install("claude");
  async function through(...chunks) {
    const child = box.spawn([...box.command, "hook", "claude"], { stdin: "piped" });
    const writer = child.stdin.getWriter();
    for (const [index, chunk] of chunks.entries()) await sleep(index * 800).then(() => writer.write(bytes(chunk)));
    const { code, stdout, stderr } = await child.output();
    assert.deepEqual([code, stdout.length, stderr.length], [0, 0, 0]);
  }
  const [one, two] = ["one", "two"].map((id) => JSON.stringify(payloadsFor(box, id).prompt));
  await Promise.all([through(one.slice(0, 9), one.slice(9)), through(two.slice(0, -1)), through()]);
  assert.deepEqual((await box.status()).sessions.map(({ id }) => id).sort(), ["one", "two"]);
});

sandboxTest("200 hooks at once lose nothing and start one hub", async (box) => {
  await box.install("claude");
  const files = Array.from(
    { length: 200 },
    (_, index) => box.write(`in/${index}`, payloadsFor(box, `s${index}`).prompt),
  );
  const all = 'program=$1; shift; for file; do cat "$file" | "$program" hook claude & done; wait';
  assert.deepEqual(await box.exec(["sh", "-c", all, "sh", box.program, ...files]), SILENT);
  const hub = await box.hub();
  assert.equal((await hub.snapshot()).sessions.length, 200);
  assert.equal((await box.status()).sessions.length, 200);
  await sleep(1_000);
  const inHome = [...Deno.readDirSync("/proc")].filter(({ name }) => {
    try {
      return Deno.readLinkSync(`/proc/${name}/cwd`).startsWith(box.path(".vibemon"));
    } catch {
      return false;
    }
  });
  assert.deepEqual(inHome.map(({ name }) => Number(name)), [hub.pid]);
}, LINUX);

sandboxTest("a full or unwritable disk is met with silence, and a torn line costs no other", async (box) => {
  const { prompt, tool } = payloadsFor(box);
  box.write(".vibemon/journal", "a file where the folder should be");
  await box.hook("claude", prompt);
  assert.match((await box.run(["doctor"])).stdout, /problem +Journal: cannot write/);
  Deno.removeSync(box.path(".vibemon/journal"));

  Deno.mkdirSync(box.path(".vibemon/journal"));
  Deno.symlinkSync("/dev/full", box.path(journalFile()));
  await box.hook("claude", prompt);
  assert.match((await box.run(["doctor"])).stdout, /No space left/);
  Deno.removeSync(box.path(journalFile()));

  appendEvents(box, { kind: "prompt", session: "before" });
  box.write(journalFile(), '\n{"v":1,"kind":"stop","ses', { append: true });
  await box.hook("claude", tool);
  assert.deepEqual((await box.status()).sessions.map(({ id }) => id).sort(), ["before", "s1"]);
}, LINUX);

sandboxTest("the registered command works in an awkward home and a hostile environment", async (box) => {
  await box.install("claude", "codex");
  const command = registeredCommand(box, ".claude/settings.json", "UserPromptSubmit");
  box.write(".npmrc", "//example.invalid/:_authToken=${NOT_SET}\n");
  box.write("repo/deno.json", "{ broken");
  const hostile = [
    { NODE_OPTIONS: "--require /missing.js" },
    { COMPLETE: "1" },
    { NODE_CHANNEL_FD: "3", NOTE: "* DENO_$(touch${IFS}ran)=1 DENO_DIR=x HOME=y" },
    {
      DENO_V8_FLAGS: "--help",
      DENO_CERT: "/missing",
      DENO_DIR: "/dev/null/x",
      DENO_COMPAT: "1",
      DENO_TLS_CA_STORE: "nonsense",
    },
    { HTTP_PROXY: "http://127.0.0.1:1", PATH: "" },
    { VIBEMON_HOME: box.path("repo/planted") },
  ];
  for (const [index, env] of hostile.entries()) {
    const input = payloadsFor(box, `s${index}`).prompt;
    assert.deepEqual(await box.exec(["/bin/sh", "-c", command], { input, env, cwd: box.path("repo") }), SILENT);
  }
  const inDeletedFolder = `mkdir gone && cd gone && rmdir ../gone && ${command}`;
  assert.deepEqual(
    await box.exec(["/bin/sh", "-c", inDeletedFolder], { input: payloadsFor(box, "s9").prompt }),
    SILENT,
  );
  assert.equal((await box.status()).sessions.length, hostile.length + 1);
  assert.equal(journalOf(box)[0].facts.profile.root, box.path(".claude"));
  assert.equal(box.has("repo/planted"), false);
}, { ...POSIX, name: "Ana O'Neil & Zoë $x" });

sandboxTest("with the program deleted, the registered commands still exit 0 in silence", async (box) => {
  await box.install("claude", "codex");
  for (const gone of [".vibemon/versions", ".vibemon"]) {
    if (box.has(gone)) Deno.removeSync(box.path(gone), { recursive: true });
    for (const file of [".claude/settings.json", ".codex/hooks.json"]) {
      assert.deepEqual(
        await box.exec(["bash", "-c", registeredCommand(box, file, "Stop")], { input: payloadsFor(box).stop }),
        SILENT,
      );
    }
    await box.exec([...box.command, "hub", "stop"]);
  }
}, POSIX);

sandboxTest("suppressed hooks, and sessions in vibemon's own folder, record nothing", async (box) => {
  await box.hook("claude", payloadsFor(box).prompt, { env: { VIBEMON_SUPPRESS_HOOKS: "1" } });
  await box.hook("claude", payloadsFor(box, "own", { cwd: box.path(".vibemon") }).prompt);
  assert.deepEqual(journalOf(box), []);
}, POSIX);
