// When a session accounts for itself: handoffs, the work log and the reasons for a change.
import assert from "node:assert/strict";
import { until } from "../support/sandbox.ts";
import { git, timesIn, twoSessions } from "../support/team.ts";
import { POSIX, sandboxTest } from "../support/test.ts";

const REFUNDS = "lib/billing/refunds.ts";

sandboxTest("handoffs need a change, and at Stop are throttled; the log and summariser are optional", async (box) => {
  const summariser = box.script("summarise", `cat > '${box.path("heard")}'; echo "In short: refunds."`);
  const { team, first, second } = await twoSessions(box, "--work-log", "on", "--summariser", summariser);
  const said = async () => (await team.overview()).handoffs.map(({ parts }) => parts.said[0]);
  await second.prompt("Only look");
  await second.read(REFUNDS);
  await second.stop("Looked.");
  await second.end();
  await second.start("resume");
  await second.stop("Looked.");
  await first.prompt("Change it");
  await first.edit(REFUNDS);
  await first.stop("Blocked by a hook.", { stop_hook_active: true });
  assert.deepEqual(await said(), []);

  await first.stop("One.");
  await until(async () => (await team.overview()).handoffs[0].parts.summary[0] === "In short: refunds.");
  assert.match(box.read("heard"), /Last said: One\./);
  await first.prompt();
  await first.stop("Two.");
  await until(async () => (await team.overview()).log.map(({ text }) => text).join(" ") === "Two. One. Looked.");
  assert.deepEqual(await said(), ["One."]);
  await first.send("PreCompact", { last_assistant_message: "Three." });
  await until(async () => (await said()).join() === "Three.");

  await team("enable", "--summariser", "exit 3");
  await first.send("SessionEnd", { last_assistant_message: "Four." });
  await until(async () => /team summariser: It exited with 3/.test((await box.run(["doctor"])).stdout));
  assert.deepEqual(await said(), ["Four."]);
}, POSIX);

sandboxTest("a compaction in mid-turn finishes nothing, and an edit after a finish reopens the work", async (box) => {
  const { root, team, first } = await twoSessions(box);
  const state = async () => {
    const { work, handoffs } = await team.overview();
    return [work[0].status, ...handoffs.flatMap(({ parts }) => parts.said)].join();
  };
  await first.prompt("Change it");
  await first.edit(REFUNDS);
  await git(box, root, "commit", "-qam", "Step one");
  await first.shell("git commit -qam 'Step one'");
  await first.send("PreCompact", { trigger: "auto", last_assistant_message: "Now step two." });
  await until(async () => await state() === "live,Now step two.");
  await first.age(31);
  await first.stop("Step two needed no change.");
  await until(async () => await state() === "finished");

  await first.edit(REFUNDS);
  await first.team("finish");
  await first.edit(REFUNDS);
  assert.equal(await state(), "live");
}, POSIX);

sandboxTest("reasons follow a commit that was made, every ten minutes at most, and each pull request", async (box) => {
  const { root, first } = await twoSessions(box);
  // The reasons come with a later call if their errand is slow.
  async function reasonsAfter(call) {
    let told = await call;
    await until(async () => told ||= await first.prompt());
    return told;
  }
  const commit = (...words) => git(box, root, "commit", "-q", "--allow-empty", ...words);
  await box.exec(["git", "commit", "--amend", "--no-edit"], {
    cwd: root,
    env: { GIT_COMMITTER_DATE: "2020-01-01 1:00" },
  });
  await first.prompt("Add refunds");
  assert.equal(await first.shell("git commit -m 'Refused by a check' 2>&1 | tail"), "");

  await commit("-m", "First wording");
  assert.match(await reasonsAfter(first.shell("git commit")), /Commits: "\w+ First wording"$/);
  await commit("--amend", "-m", "Better wording");
  assert.equal(await first.shell("git commit --amend"), "");
  await first.age(11);
  await commit("-m", "More");
  assert.match(await reasonsAfter(first.shell("git commit")), /Commits: "\w+ Better wording"; "\w+ More"$/);

  const open = () => first.tool("Bash", { command: "gh pr create" }, { tool_use_id: "registered twice" });
  assert.equal(timesIn(await reasonsAfter(open()) + await open() + await first.prompt(), "description now"), 1);
}, POSIX);
