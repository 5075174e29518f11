import assert from "node:assert/strict";
import * as fc from "fast-check";
import { drop, put } from "./edits.ts";

const SEEDED = { seed: 7, numRuns: 300 };

Deno.test("among any neighbours, each event gets one hook of ours, and theirs keep their order and matchers", async () => {
  const ours = "vibemon hook claude";
  const theirs = ["guard.sh", "vibemon team hook", "not-vibemon.py", "echo vibemon hook claudette"];
  const handler = fc.record({ command: fc.constantFrom(...theirs, ours, "python3 ~/.claude/hooks/vibemon.py") });
  const group = fc.record({ matcher: fc.constantFrom(undefined, "Bash"), hooks: fc.array(handler, { maxLength: 3 }) });
  const table = fc.dictionary(fc.constantFrom("Stop", "Notification", "Setup"), fc.array(group, { maxLength: 3 }));
  const hooks = [{ event: "Stop" }, { event: "Notification", matcher: "idle" }]
    .map((hook) => ({ ...hook, handler: { command: ours } }));
  const registration = { kind: "hooks", file: "", command: "hook claude", takesOver: true, hooks };
  const listed = (text, isMeant) =>
    Object.entries(JSON.parse(text).hooks ?? {}).toSorted(([a], [b]) => a.localeCompare(b)).flatMap(([event, groups]) =>
      groups.flatMap(({ matcher, hooks }) => hooks.map(({ command }) => [event, matcher, command]))
    ).filter(([, , command]) => isMeant(command));
  const isTheirs = (command) => theirs.includes(command);
  await fc.assert(
    fc.property(table, fc.constantFrom("", "\t"), (hooks, indent) => {
      const before = JSON.stringify({ hooks }, null, indent);
      const after = put(before, registration);
      const expected = [["Notification", "idle", ours], ["Stop", undefined, ours]];
      assert.deepEqual(listed(after, (command) => !isTheirs(command)), expected);
      assert.deepEqual(listed(after, isTheirs), listed(before, isTheirs));
      assert.equal(put(after, registration), after);
      assert.deepEqual(listed(drop(after, registration), () => true), listed(before, isTheirs));
    }),
    SEEDED,
  );
});

Deno.test("a block comes and goes without the user's lines, even where they have deleted its last", async () => {
  const block = { kind: "block", file: "", lines: ["# begin (ours)", "$& x", "# end"] };
  const lines = fc.array(fc.constantFrom("", "mine", "工作", "# begin (ours)", "# end of mine"));
  await fc.assert(
    fc.property(lines, fc.constantFrom("\n", "\r\n"), (lines, ending) => {
      const before = lines.map((line) => line + ending).join("");
      const after = put(before, block);
      assert.ok(after.startsWith(before) && after.includes("$& x"));
      assert.deepEqual([put(after, block), drop(after, block)], [after, before]);
    }),
    SEEDED,
  );
});
