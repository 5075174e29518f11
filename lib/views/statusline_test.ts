import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import * as fc from "fast-check";
import { widthOf } from "./columns.ts";
import { renderStatusline } from "./statusline.ts";

const FACTS = {
  needsYou: [],
  project: "shop",
  branch: "main",
  dirty: false,
  model: "Opus",
  inputTokens: 1,
  outputTokens: 1,
  costUsd: 0,
  durationMs: 0,
  linesAdded: 0,
  linesRemoved: 0,
  context: 0,
  staleSince: null,
  version: "2.1.0",
  windows: [{ key: "session", percent: 50, resetsAt: 3_600_000 }],
};

const render = (facts, { width = Infinity, colour = false, now = 0, show = {} } = {}) =>
  renderStatusline({ ...FACTS, ...facts }, { show, now, screen: { width, colour } });

Deno.test("any names give one line that fits and holds no control character of theirs", () => {
  const name = fc.string({ unit: fc.constantFrom(..."a 工é🎉\x1b\n\u202e", "♻️", "❤️"), minLength: 1, maxLength: 60 });
  return fc.assert(
    fc.property(name, name, fc.integer({ min: 1, max: 200 }), (project, branch, width) => {
      const line = render({ project, branch, needsYou: [project] }, { width });
      assert.ok(line && widthOf(line) <= width, line);
      assert.doesNotMatch(line, /[\p{Cc}\u202e]/u);
    }),
    { seed: 1 },
  );
});

Deno.test("a narrow line keeps who needs the user, and then the plan", () => {
  assert.equal(render({ needsYou: ["api", "web"] }, { width: 30 }), "🔔 api +1 need you │ 📊 S 50%");
  assert.equal(render({}, { width: 20 }), "🧠 0% │ 📊 S 50%");
});

Deno.test("an old reading shows its age, and a reset that has passed no countdown", () => {
  const line = render({ staleSince: 0 }, { now: 7_200_000, show: { version: false } });
  assert.match(line, /📊 S ━━━╌╌╌ 50% \(2h00m ago\)$/);
});

Deno.test("each toggle takes away its own segment and no other", () => {
  const facts = { needsYou: ["api"], linesAdded: 1, scrobble: { text: "bot" } };
  const names = "needs_you project git model tokens cost duration lines memory usage usage_reset scrobble version";
  const all = render(facts).split(" │ ");
  assert.equal(all.length, names.split(" ").length);
  for (const [index, name] of names.split(" ").entries()) {
    assert.deepEqual(render(facts, { show: { [name]: false } }).split(" │ "), all.toSpliced(index, 1));
  }
});

Deno.test("colours take no room", () => {
  for (let width = 20; width < 160; width++) {
    assert.equal(stripVTControlCharacters(render({}, { width, colour: true })), render({}, { width }));
  }
});
