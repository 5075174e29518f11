// Repositories with team on, and sessions that call the team hook as an agent would.
import assert from "node:assert/strict";
import { Sandbox } from "./sandbox.ts";
import { hubToken, serveHub } from "./targets.ts";

export async function git(box, cwd, ...words) {
  const { code, stdout, stderr } = await box.exec(["git", ...words], { cwd });
  assert.equal(code, 0, stderr);
  return stdout;
}

/** A repository with one commit, by a user called "tester". */
export async function makeRepository(box, name = "shop") {
  const root = box.path(`code/${name}`);
  box.write(".gitconfig", "[user]\nname = tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n");
  for (const file of ["lib/billing/refunds.ts", "lib/billing/tax.ts", "lib/search/index.ts"]) {
    box.write(`${root}/${file}`, "export const total = 1;\n");
  }
  await git(box, root, "init", "-q");
  await git(box, root, "add", ".");
  await git(box, root, "commit", "-qm", "Begin");
  return root;
}

/** Turns team on. The hooks get the longest timeout, so that a busy machine fails no test. */
export async function enableTeam(box, root, ...flags) {
  const team = (...words) => box.ok(["team", ...words], { cwd: root });
  await team("enable", "--yes", "--timeout", "3000", ...flags);
  return Object.assign(team, { overview: async () => JSON.parse(await team("status", "--json")) });
}

/** A hub for a team in a home of its own, and a way to make its tokens. */
export async function serveTeamHub(box) {
  const home = new Sandbox();
  box.defer(() => home[Symbol.asyncDispose]());
  const start = (port = 0) => serveHub(home, { args: ["--listen", `127.0.0.1:${port}`] });
  const token = (name, repository = "shop") => hubToken(home, name, "--repository", repository);
  return { ...await start(), home, token, start };
}

/** A server of the test's own that notes each request, and answers as `reply` says. */
export function mockHub(box, reply) {
  const requests = [];
  const stop = new AbortController();
  const { addr } = Deno.serve({ hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen() {} }, (request) => {
    requests.push(request.headers.get("authorization"));
    return reply(request);
  });
  box.defer(() => stop.abort());
  return { url: `http://127.0.0.1:${addr.port}`, requests };
}

/** Each method sends one event, requires a clean exit, and returns the context that was added, or "". */
export function teamSession(box, { cwd, id, agent = "claude", env = {} }) {
  const transcript = box.path(`transcripts/${id}.jsonl`);
  async function send(event, fields = {}) {
    const input = { hook_event_name: event, session_id: id, cwd, transcript_path: transcript, ...fields };
    const { code, stdout, stderr } = await box.run(["team", "hook", agent], { input, cwd, env });
    assert.deepEqual({ code, stderr }, { code: 0, stderr: "" });
    if (!stdout) return "";
    const { hookSpecificOutput: { hookEventName, additionalContext, ...rest }, ...others } = JSON.parse(stdout);
    assert.deepEqual([hookEventName, rest, others], [event, {}, {}]);
    return additionalContext;
  }
  const recordPath = async () =>
    (await box.exec(["find", ".vibemon/team", "-name", `${agent}-${id}.json`])).stdout.trim();
  const tool = (tool_name, tool_input, fields) => send("PostToolUse", { tool_name, tool_input, ...fields });
  return {
    send,
    tool,
    start: (source = "startup") => send("SessionStart", { source }),
    prompt: (prompt = "Go on") => send("UserPromptSubmit", { prompt }),
    read: (file, fields) => tool("Read", { file_path: `${cwd}/${file}` }, fields),
    edit(file) {
      box.write(`${cwd}/${file}`, `export const total = ${Math.random()};\n`);
      return tool("Edit", { file_path: `${cwd}/${file}` });
    },
    shell: (command) => tool("Bash", { command }),
    stop: (last_assistant_message, fields) => send("Stop", { last_assistant_message, ...fields }),
    end: () => send("SessionEnd"),
    /** Runs a `team` command from this session's shell. */
    team: (...words) => box.ok(["team", ...words], { cwd, env: { ...env, CLAUDE_CODE_SESSION_ID: id } }),
    recordPath,
    /** Makes all that the session has done this much older. */
    async age(minutes) {
      const path = await recordPath();
      box.write(path, box.read(path).replace(/(?<=":)\d{13}\b/g, (time) => time - minutes * 60_000));
    },
    /** Writes Claude Code's record of a to-do list, given as { text: isDone }. */
    plan(items) {
      const todos = Object.entries(items).map(([content, done]) => ({
        content,
        status: done ? "completed" : "pending",
      }));
      const content = [{ type: "tool_use", name: "TodoWrite", input: { todos } }];
      box.append(transcript, { type: "assistant", message: { content } });
    },
  };
}

/** A repository with team on, a linked worktree, and a session in each. */
export async function twoSessions(box, ...flags) {
  const root = await makeRepository(box);
  const worktree = box.path("code/shop-fix");
  await git(box, root, "worktree", "add", "-q", worktree);
  const team = await enableTeam(box, root, ...flags);
  const [first, second] = [root, worktree].map((cwd, index) => teamSession(box, { cwd, id: `session-${index}` }));
  return { root, worktree, team, first, second };
}

/** How often a text holds another. */
export const timesIn = (text, part) => text.split(part).length - 1;
