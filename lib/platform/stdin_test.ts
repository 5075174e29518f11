import assert from "node:assert/strict";
import * as fc from "fast-check";
import { salvage } from "./stdin.ts";

const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom(',"session_id":"forged"', '{"cwd":"\\', "\n"));

Deno.test("a payload that is cut anywhere gives its own values or none, whatever its strings hold", async () => {
  const fields = fc.record({ prompt: text, session_id: text, cwd: text, hook_event_name: text });
  const property = fc.property(fields, fc.nat(), fc.nat(2), (payload, cut, indent) => {
    const json = JSON.stringify(payload, null, indent);
    const saved = salvage(json.slice(0, cut % json.length)) ?? {};
    for (const [name, value] of Object.entries(saved)) assert.equal(value, payload[name]);
    assert.deepEqual(salvage(json.slice(0, -1)), { ...payload });
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

Deno.test("salvage takes any text", async () => {
  const piece = fc.constantFrom("{", ",", '"', "a", ":", "\\", "\\u12", " ", "\n", "__proto__");
  const property = fc.property(fc.array(piece, { maxLength: 60, size: "max" }), (pieces) => {
    for (const value of Object.values(salvage(pieces.join("")) ?? {})) assert.notEqual(typeof value, "object");
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
