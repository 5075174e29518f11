import assert from "node:assert/strict";

/** Runs a module in a sandbox, with a clock that gains ten seconds at each look, and returns what it printed. */
export async function runHurried(box, source) {
  const script = box.write("hurried.js", `let clock = 0; performance.now = () => clock += 10_000;\n${source}`);
  const { stdout, stderr } = await box.exec([Deno.execPath(), "run", "-A", "--no-config", script]);
  assert.equal(stderr, "");
  return stdout;
}
