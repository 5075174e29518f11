import assert from "node:assert/strict";
import { fixtureRows } from "../support/fixtures.ts";
import { appendEvents, payloadsFor } from "../support/payloads.ts";
import { POSIX, sandboxTest } from "../support/test.ts";

/** A Claude Code session with a living process, a transcript and a status file. */
function claudeSession(box, id = "s1", common = {}) {
  const process = box.agentProcess();
  const transcript = box.path(`anywhere/${id}.jsonl`);
  return {
    process,
    ...payloadsFor(box, id, { transcript_path: transcript, ...common }),
    async send(...payloads) {
      for (const payload of payloads) await box.hook("claude", payload, { env: { CLAUDE_PID: String(process.pid) } });
    },
    says: (status, more = {}) =>
      box.write(`.claude/sessions/${process.pid}.json`, {
        pid: process.pid,
        sessionId: id,
        status,
        statusUpdatedAt: Date.now(),
        ...more,
      }),
    writes: (...rows) => box.append(transcript, ...rows),
    now: () => box.session(id),
  };
}

const userRow = (content, at = Date.now()) => ({
  type: "user",
  message: { content },
  timestamp: new Date(at).toISOString(),
});
const MARKER = [{ type: "text", text: "[Request interrupted by user]" }];

sandboxTest("Claude Code's status file shows an approval and a cancelled compaction", async (box) => {
  const session = claudeSession(box);
  session.says("idle");
  await session.send(session.prompt, session.tool, session.request);
  assert.equal((await session.now()).state, "notification");
  session.says("a status from the future");
  session.says("busy", { sessionId: "another" });
  assert.equal((await session.now()).state, "notification");
  session.says("busy", { name: "Fix the cart", nameSource: "user" });
  assert.partialDeepStrictEqual(await session.now(), { state: "working", tool: "Bash", title: "Fix the cart" });

  await session.send(session.stop, session.event("PreCompact", { trigger: "manual", prompt_id: "p2" }));
  assert.equal((await session.now()).state, "packing");
  session.says("idle");
  assert.partialDeepStrictEqual(await session.now(), { state: "done", signal: "idle" });
});

sandboxTest("a transcript shows an interrupt, even one stamped before its prompt, and a refusal", async (box) => {
  const [fast, quoted, refused] = ["fast", "quoted", "refused"].map((id) => claudeSession(box, id));
  appendEvents(box, {
    kind: "prompt",
    session: "fast",
    facts: { transcript: fast.writes(userRow(MARKER, Date.now() - 200)) },
  });
  assert.partialDeepStrictEqual(await fast.now(), { state: "done", outcome: "interrupted", signal: "idle" });

  await quoted.send(quoted.prompt);
  quoted.writes({ ...userRow(MARKER), type: "api-request-blob" }, { ...userRow(MARKER), isSidechain: true });
  assert.equal((await quoted.now()).state, "thinking");

  await refused.send(refused.prompt, refused.request);
  refused.writes(userRow([{ type: "tool_result", tool_use_id: "c1", is_error: true }]));
  assert.equal((await refused.now()).state, "thinking");
});

sandboxTest("model, context and title come from the transcript, and context drops at a compaction", async (box) => {
  const session = claudeSession(box, "s1", { context_window: { context_window_size: 200_000 } });
  await session.send(session.prompt);
  assert.equal((await session.now()).context, null);
  const rows = fixtureRows("transcripts/claude/compact.jsonl");
  const boundary = rows.findIndex(({ subtype }) => subtype === "compact_boundary");
  session.writes(...rows.slice(0, boundary), { type: "ai-title", aiTitle: "Greeting" });
  assert.partialDeepStrictEqual(await session.now(), { context: 10.156, model: "claude-opus-5-6", title: "Greeting" });
  session.writes(rows[boundary], { type: "custom-title", customTitle: "Mine" }, { type: "ai-title", aiTitle: "Later" });
  assert.partialDeepStrictEqual(await session.now(), { context: 1.4765, title: "Mine" });
});

sandboxTest("a session goes with its process, a reused pid does not keep it, and an idle one stays", async (box) => {
  const [killed, idle] = ["killed", "idle"].map((id) => claudeSession(box, id));
  await killed.send(killed.prompt, killed.tool);
  await idle.send(idle.prompt, idle.stop);
  appendEvents(
    box,
    { kind: "prompt", session: "reused", facts: { process: { pid: idle.process.pid, start: "long ago" } } },
    {
      kind: "prompt",
      session: "elsewhere",
      facts: { host: "another-host", process: { pid: killed.process.pid } },
    },
  );
  killed.process.kill("SIGKILL");
  await killed.process.status;
  const { sessions } = await box.status();
  assert.deepEqual(sessions.map(({ id, remote, pids }) => [id, remote, pids[0]]), [["idle", false, idle.process.pid], [
    "elsewhere",
    true,
    undefined,
  ]]);
});

sandboxTest("a start that is never followed up leaves no row beside the real session", async (box) => {
  const session = claudeSession(box);
  await session.send(payloadsFor(box, "ghost").start, session.start, session.prompt, payloadsFor(box, "ghost2").start);
  assert.deepEqual((await box.status()).sessions.map(({ id }) => id), ["s1"]);
});

sandboxTest("Codex's rollout shows plan mode, context and a failed turn", async (box) => {
  for (
    const [name, during, outcome] of [["plan-mode", "planning", "completed"], ["api-error", "thinking", "failed"], [
      "interrupt",
      "thinking",
      "interrupted",
    ]]
  ) {
    const rows = fixtureRows(`transcripts/codex/codex-rollout-${name}.jsonl`);
    const write = (part) =>
      box.append(`${name}.jsonl`, ...part.map((row) => ({ ...row, timestamp: new Date().toISOString() })));
    const turn_id = rows[1].payload.turn_id;
    await box.hook("codex", payloadsFor(box, name, { transcript_path: write(rows.slice(0, 2)), turn_id }).prompt);
    assert.equal((await box.session(name)).state, during);
    write(rows.slice(2));
    assert.partialDeepStrictEqual(await box.session(name), { state: "done", outcome });
  }
  assert.equal((await box.status()).signal, "error");
  box.append("plan-mode.jsonl", {
    type: "event_msg",
    payload: {
      type: "token_count",
      info: { last_token_usage: { total_tokens: 100_000 }, model_context_window: 475_000 },
    },
  });
  box.append(".codex/session_index.jsonl", { id: "plan-mode", thread_name: "Pick a database" });
  const { context, title } = await box.session("plan-mode");
  assert.deepEqual([Math.round(context), title], [19, "Pick a database"]);
});

sandboxTest("a Codex worker that Claude Code started counts as its subagent", async (box) => {
  const parent = claudeSession(box, "parent");
  await parent.send(parent.prompt);
  await box.hook("codex", payloadsFor(box, "worker").prompt, {
    env: { CLAUDE_CODE_CHILD_SESSION: "", CLAUDE_CODE_SESSION_ID: "parent" },
  });
  assert.deepEqual((await box.status()).sessions.map(({ id, subagents }) => [id, subagents]), [["parent", [{
    id: "worker",
    type: "codex",
  }]]]);
}, POSIX);

sandboxTest("a Codex worker whose parent is not named has no row of its own", async (box) => {
  const { prompt, stop } = payloadsFor(box, "worker");
  for (const payload of [prompt, stop]) await box.hook("codex", payload, { env: { CLAUDE_CODE_CHILD_SESSION: "" } });
  assert.partialDeepStrictEqual(await box.status(), { signal: "idle" });
  assert.equal(await box.session("worker"), undefined);
}, POSIX);

sandboxTest("a worktree shows its repository's name and its own branch", async (box) => {
  const git = (...args) =>
    box.exec(["git", "-C", box.path("工作/my_app.v2"), "-c", "user.name=t", "-c", "user.email=t@example.com", ...args]);
  box.write("工作/my_app.v2/src/a.txt", "a");
  for (const args of ["init -b main", "add .", "commit -m first", "worktree add ../fix-7 -b fix/seven"]) {
    await git(...args.split(" "));
  }
  await box.hook("claude", payloadsFor(box, "main", { cwd: box.path("工作/my_app.v2") }).prompt);
  await box.hook("claude", payloadsFor(box, "fix", { cwd: box.path("工作/fix-7/src") }).prompt);
  assert.partialDeepStrictEqual(await box.session("main"), { project: "my_app.v2", branch: "main", worktree: null });
  assert.partialDeepStrictEqual(await box.session("fix"), {
    project: "my_app.v2",
    branch: "fix/seven",
    worktree: "fix-7",
  });
});

sandboxTest("a Codex command that runs elsewhere does not move its session", async (box) => {
  await box.hook("codex", payloadsFor(box, "s1", { cwd: box.path("shop") }).prompt);
  for (const id of ["s1", "s2"]) await box.hook("codex", payloadsFor(box, id, { cwd: box.path("scratch") }).tool);
  assert.deepEqual((await box.status()).sessions.map(({ project }) => project), ["shop", "scratch"]);
});
