import assert from "node:assert/strict";
import { plugIn, standInBoard } from "../support/devices.ts";
import { appendEvents, payloadsFor } from "../support/payloads.ts";
import { until } from "../support/sandbox.ts";
import { mockServer, outputFindings, serveHub } from "../support/targets.ts";
import { LINUX, POSIX, sandboxTest } from "../support/test.ts";

const CONFIG = ".vibemon/config.json";
const manual = (box, state, facts) =>
  appendEvents(box, { kind: "manual", state, session: "s1", facts: { cwd: box.home, ...facts } });

function deviceRoot(box) {
  return box.env.VIBEMON_DEVICE_ROOT = box.path("machine");
}

sandboxTest("a board is opened once, and gets the last state again after a replug or a reboot", async (box) => {
  box.write(CONFIG, { serial_port: "~/dev/usb*/modem*" });
  using first = standInBoard(box.path("dev/usb1/modem1"));
  await serveHub(box);
  manual(box, "thinking", { project: "プロジェクト".repeat(9), context: 41.6, model: "Opus" });
  assert.deepEqual(await until(() => first.messages[0]), {
    state: "thinking",
    project: "プロジェクトプロジェ",
    tool: "",
    model: "Opus",
    character: "clawd",
    memory: 42,
  });
  const stty = async (...args) => (await box.exec(["stty", "-F", first.path, ...args])).stdout;
  for (const setting of ["speed 115200 ", " cs8 ", " -hupcl ", " -echo ", "-opost "]) {
    assert.ok((await stty("-a")).includes(setting), setting);
  }

  // Opening the port again would put the speed back.
  await stty("9600");
  for (let update = 0; update < 100; update++) {
    manual(box, update % 2 ? "thinking" : "working");
    await (await box.hub()).snapshot();
  }
  manual(box, "notification");
  await until(() => first.messages.at(-1).state === "notification");
  assert.equal(await box.ok(["--lock", "demo"]), '{"lockedProject":"demo"}\n');
  assert.match(await stty(), /speed 9600 /);

  first.unplug();
  using second = standInBoard(box.path("dev/usb2/modem7"));
  assert.equal((await until(() => second.messages[0])).state, "notification");
  second.say({ board: "ESP32-C6", version: "1.12.1" });
  assert.deepEqual(await until(() => second.messages[1]), second.messages[0]);
}, LINUX);

sandboxTest("with no hub, a command asks the board itself and prints its reply", async (box) => {
  using board = standInBoard(box.path("modem"));
  deviceRoot(box);
  box.write(CONFIG, { serial_port: "~/modem" });
  assert.equal(await box.ok(["device", "lock-mode", "first-project"]), '{"mode":"first-project"}\n');
  assert.equal(JSON.parse(await box.ok(["device", "status"])).lockMode, "first-project");
  assert.equal(await box.ok(["--reboot"]), '{"success":true,"rebooting":true}\n');
  assert.deepEqual(board.messages.at(-1), { command: "reboot" });

  using overHttp = mockServer();
  const env = { VIBEMON_HTTP_URLS: overHttp.url };
  assert.equal(await box.ok(["--unlock"], { env }), '{"success":true}\n{"lockedProject":null}\n');
  assert.deepEqual(JSON.parse(await box.ok(["device", "list", "--json"], { env })).displays.map(({ path }) => path), [
    overHttp.url,
    box.path("modem"),
  ]);

  const notes = box.write("notes.txt", "mine");
  assert.match(
    (await box.run(["--status"], { env: { VIBEMON_SERIAL_PORT: notes } })).stderr,
    /notes.txt: it is not a serial port/,
  );
  assert.equal(box.read(notes), "mine");
}, LINUX);

sandboxTest("a light is left alone until enabled, written on change, and off when the hub exits", async (box) => {
  const root = deviceRoot(box);
  assert.equal(await box.ok(["device", "test"]), "No light is attached.\n");
  const flag = plugIn(root, { node: "hidraw0", id: "04d8:f372" });
  const presence = plugIn(root, { node: "hidraw1", id: "2c0d:000c" });
  const colours = (light) => light.reports(9).map((report) => report.slice(6, 12));
  assert.match(await box.install("claude"), /The Luxafor is left alone.*device enable luxafor/);
  const hub = await serveHub(box);
  const { prompt, tool, request, stop } = payloadsFor(box);
  await box.hook("claude", prompt);
  assert.match(await box.ok(["device", "list"]), /luxafor +Luxafor +left alone/);
  assert.deepEqual(colours(flag), []);

  await box.ok(["device", "enable", "luxafor"]);
  await until(() => colours(flag).length);
  for (const payload of [tool, request]) await box.hook("claude", payload).then(hub.snapshot);
  await until(() => colours(flag).length === 2);
  await box.hook("claude", stop);
  await until(() => colours(flag).length === 3);
  assert.deepEqual(colours(flag), ["00ff00", "ffaa00", "0000ff"]);

  flag.unplug();
  const again = plugIn(root, { node: "hidraw0", id: "04d8:f372" });
  await until(() => colours(again).length);
  await box.ok(["hub", "stop"]);
  assert.deepEqual([colours(again), colours(presence)], [["0000ff", "000000"], []]);
}, LINUX);

sandboxTest(
  "device test shows each colour, and doctor gives the udev rule for a light that will not open",
  async (box) => {
    const root = deviceRoot(box);
    const flag = plugIn(root, { node: "hidraw0", id: "04d8:f372", serial: "A1" });
    assert.match(await box.ok(["device", "test"]), /No light is enabled/);
    await box.ok(["device", "test", "luxafor:A1"]);
    assert.deepEqual(flag.reports(9).map((report) => report.slice(6, 12)), [
      "ffaa00",
      "ff0000",
      "0000ff",
      "00ff00",
      "000000",
    ]);
    await box.ok(["device", "enable"]);
    Deno.removeSync(flag.path);
    assert.match(
      await outputFindings(box),
      /problem Output light luxafor:A1.*ATTRS\{idVendor\}=="04d8", ATTRS\{idProduct\}=="f372"/s,
    );
    await box.ok(["device", "disable", "luxafor"]);
    assert.deepEqual(box.json(CONFIG), { lights: { enabled: [] } });
  },
  LINUX,
);

sandboxTest("a light that has several nodes is listed once, and driven through whichever works", async (box) => {
  const root = deviceRoot(box);
  const [shut, deaf, lit] = [0, 1, 2].map((n) => plugIn(root, { node: `hidraw${n}`, id: "04d8:f372", serial: "A1" }));
  plugIn(root, { node: "hidraw3", id: "04d8:f372", serial: "B2" });
  assert.deepEqual((await box.ok(["device", "list"])).match(/luxafor:\w+/g), ["luxafor:A1", "luxafor:B2"]);
  for (const { path } of [shut, deaf]) Deno.removeSync(path);
  Deno.symlinkSync("/dev/full", deaf.path);
  await box.ok(["device", "test", "luxafor:A1"]);
  assert.equal(lit.reports(9).length, 5);
  Deno.removeSync(lit.path);
  assert.match((await box.run(["device", "test", "luxafor:A1"])).stderr, /refused the report/);
}, LINUX);

sandboxTest("a fit-statUSB gets its colours as lines on its serial port", async (box) => {
  const { path } = plugIn(deviceRoot(box), { node: "ttyACM0", id: "2047:03df" });
  Deno.removeSync(path);
  using port = standInBoard(path);
  box.write(CONFIG, { lights: { enabled: ["fit-statusb"] } });
  manual(box, "notification");
  await serveHub(box);
  await until(() => port.messages.length);
  await box.ok(["hub", "stop"]);
  await until(() => port.messages.length > 1);
  assert.deepEqual(port.messages, ["#FFAA00", "#000000"]);
}, LINUX);

sandboxTest("VibeSignal's hooks go only when the user says so, and no neighbour goes with them", async (box) => {
  deviceRoot(box);
  const hooks = (...commands) => [{ hooks: commands.map((command) => ({ type: "command", command })) }];
  box.write(".claude/settings.json", {
    hooks: {
      Stop: hooks("/env/bin/vibesignal event --agent claude --state done", "/opt/vibesignal-notify/run.sh"),
      SessionEnd: hooks("python -m vibesignal end --agent claude"),
    },
  });
  assert.match(await box.install("claude"), /VibeSignal: its hooks are installed too/);
  assert.equal(box.read(".claude/settings.json").match(/vibesignal/g).length, 3);
  await box.ok(["device", "enable", "luxafor", "--replace-vibesignal"]);
  assert.deepEqual(box.read(".claude/settings.json").match(/vibesignal[^"]*/g), ["vibesignal-notify/run.sh"]);
  assert.match(box.read(".claude/settings.json"), /hook claude/);
  assert.doesNotMatch(await outputFindings(box), /VibeSignal/);
}, POSIX);
