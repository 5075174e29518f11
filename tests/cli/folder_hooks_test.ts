// What memory and scrobble do to a folder's own settings.
import assert from "node:assert/strict";
import { POSIX, sandboxTest } from "../support/test.ts";

const FEATURES = {
  memory: { on: ["memory", "init", "--yes"], off: ["memory", "remove"], word: "memory guard" },
  scrobble: { on: ["scrobble", "enable", "--yes"], off: ["scrobble", "disable"], word: "scrobble hook" },
};
const SETTINGS = "shop/.claude/settings.local.json";
const handler = (command) => ({ type: "command", command });
const commandsIn = ({ hooks }) => hooks.PreToolUse.flatMap((group) => group.hooks.map(({ command }) => command));

function repository(box) {
  box.write("shop/.git/HEAD", "ref: refs/heads/main\n");
  return { cwd: box.path("shop") };
}

for (const [name, { on, off, word }] of Object.entries(FEATURES)) {
  sandboxTest(`${name} keeps the user's hooks, link and mode, and registers each hook once`, async (box) => {
    const inShop = repository(box);
    const own = ["./first.sh", `/old/bin/vibemon ${word} claude`, "./second.sh"];
    const groups = [[own[0]], own.slice(1)].map((commands) => ({ matcher: "Bash", hooks: commands.map(handler) }));
    const target = box.write("dotfiles/local.json", { hooks: { PreToolUse: groups } }, { mode: 0o600 });
    Deno.mkdirSync(box.path("shop/.claude"));
    Deno.symlinkSync("../../dotfiles/local.json", box.path(SETTINGS));

    await box.ok(on, inShop);
    const [first, ours, ...rest] = commandsIn(box.json(target));
    assert.deepEqual([first, ...rest], [own[0], own[2]]);
    assert.doesNotMatch(ours, /\/old\/|versions/);
    const { ino } = Deno.statSync(target);
    await box.ok(on, inShop);
    assert.equal(Deno.statSync(target).ino, ino);

    const [start] = box.json(target).hooks.SessionStart[0].hooks;
    const payload = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s", ...inShop });
    const { stdout } = await box.exec(["/bin/sh", "-c", start.command], { ...inShop, input: `\uFEFF${payload}\r\n` });
    assert.ok(JSON.parse(stdout).hookSpecificOutput.additionalContext);

    await box.ok(off, inShop);
    assert.deepEqual(commandsIn(box.json(target)), [own[0], own[2]]);
    assert.ok(Deno.lstatSync(box.path(SETTINGS)).isSymlink);
    assert.equal(Deno.statSync(target).mode & 0o777, 0o600);
  }, { ...POSIX, name: "Ana O'Neil & Zoë" });

  sandboxTest(`${name} refuses settings that are cut short, no object or read-only, and leaves them`, async (box) => {
    const inShop = repository(box);
    for (const [text, mode] of [['{"hooks": {', 0o600], ["[]", 0o600], ["{}", 0o400]]) {
      Deno.chmodSync(box.write(SETTINGS, text), mode);
      const { code, stderr } = await box.run(on, inShop);
      assert.deepEqual([code, box.read(SETTINGS)], [1, text]);
      assert.match(stderr, /settings\.local\.json/);
    }
    assert.ok(!box.has("shop/.git/info/exclude"));
  }, POSIX);

  sandboxTest(`${name} is taken out of a repository that has been moved`, async (box) => {
    await box.ok(on, repository(box));
    Deno.renameSync(box.path("shop"), box.path("moved"));
    await box.ok(off, { cwd: box.path("moved") });
    for (const file of ["moved/.claude/settings.local.json", "moved/.git/info/exclude"]) {
      assert.doesNotMatch(box.has(file) ? box.read(file) : "", /vibemon/);
    }
  }, POSIX);
}
