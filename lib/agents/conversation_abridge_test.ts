import assert from "node:assert/strict";
import * as fc from "fast-check";
import { abridgeJson } from "./conversation_abridge.ts";

const inPieces = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, "g")) ?? [];

Deno.test("abridgeJson leaves short strings as they are, wherever the pieces end", () =>
  fc.assert(
    fc.property(fc.json({ stringUnit: "binary" }), fc.integer({ min: 1, max: 9 }), (json, size) => {
      assert.equal(abridgeJson(inPieces(json, size)), json);
    }),
    { seed: 9, numRuns: 300 },
  ));

Deno.test("abridgeJson keeps both ends of a long string and all around it, and divides no escape", () => {
  const unit = fc.string({ unit: fc.constantFrom(...'a"\\u\n\x01鍵🔑'), minLength: 7 });
  return fc.assert(
    fc.property(unit, fc.integer({ min: 999, max: 70_000 }), (letters, size) => {
      const text = `${letters}words `.repeat(40_000);
      const row = JSON.parse(abridgeJson(inPieces(JSON.stringify({ before: 1, text, after: [letters] }), size)));
      assert.deepEqual([row.before, row.after], [1, [letters]]);
      assert.ok(row.text.length < 220_000);
      assert.ok(row.text.startsWith(text.slice(0, 25_000)) && row.text.endsWith(text.slice(-25_000)));
    }),
    { seed: 9, numRuns: 8 },
  );
});

Deno.test("abridgeJson takes a request with 25 images, and gives up on a row of countless strings", () => {
  const images = JSON.stringify(Array(25).fill("A".repeat(1_000_000)));
  assert.equal(JSON.parse(abridgeJson(inPieces(images, 65_536))).length, 25);
  assert.equal(abridgeJson([JSON.stringify(Array(100_000).fill("line"))]), undefined);
});
