import assert from "node:assert/strict";
import * as fc from "fast-check";
import { journalFileName } from "./line.ts";

Deno.test("a journal file is named by its UTC day and a host that cannot leave the folder", async () => {
  const property = fc.property(fc.integer({ min: 0, max: Date.UTC(9999, 0) }), fc.string(), (at, host) => {
    assert.match(
      journalFileName(at, host),
      new RegExp(`^${new Date(at).toISOString().slice(0, 10)}\\.[\\w.-]*\\.jsonl$`),
    );
  });
  await fc.assert(property, { seed: 1 });
});
