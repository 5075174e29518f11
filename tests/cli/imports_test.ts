import assert from "node:assert/strict";
import { deno, filesUnder, PROGRAM, ROOT } from "../../install/tools.ts";
import { listFolder, readText } from "../../lib/platform/files.ts";

/** A folder may import only those on earlier lines. */
const LAYERS = [
  ["session"],
  ["platform", "views"],
  ["config", "journal"],
  ["agents"],
  ["usage"],
  ["monitor"],
  ["outputs"],
  ["hub"],
  ["setup"],
  ["redact"],
  ["memory", "team", "scrobble"],
  ["dashboard"],
  ["cli", "extension"],
];
const ONLY = { session: [], views: ["session"] };

const folderOf = (file) => file.match(/^(?:lib\/)?(\w+)\//)[1];
const layerOf = (folder) => LAYERS.findIndex((line) => line.includes(folder));

async function graphOf(files) {
  const entry = Deno.makeTempFileSync({ suffix: ".ts" });
  const top = new URL("../../", import.meta.url).href;
  Deno.writeTextFileSync(entry, files.map((file) => `import "${top}${file}";`).join("\n"));
  const { modules } = JSON.parse(await deno(["info", "--json", "--config", `${ROOT}/deno.json`, entry]));
  Deno.removeSync(entry);
  return modules.filter(({ specifier }) => specifier.startsWith(top)).map(({ specifier, dependencies = [] }) => ({
    file: specifier.slice(top.length),
    imports: dependencies.map(({ code, type }) => (code ?? type).specifier.replace(top, "")),
  }));
}

Deno.test("imports run one way", async () => {
  const source = ["lib", "cli"].flatMap((folder) => [...filesUnder(folder)]).filter((file) =>
    /(?<!_test)\.tsx?$/.test(file)
  );
  const wrong = (await graphOf(source)).filter(({ file }) => source.includes(file)).flatMap(({ file, imports }) => {
    const from = folderOf(file);
    assert.ok(layerOf(from) >= 0, `${from} has no layer`);
    return imports.filter((target) => /^(lib|cli|extension|tests)\//.test(target)).filter((target) => {
      const to = folderOf(target);
      return to !== from && (ONLY[from] ? !ONLY[from].includes(to) : layerOf(to) >= layerOf(from) || layerOf(to) < 0);
    }).map((target) => `${file} -> ${target}`);
  });
  assert.deepEqual(wrong, []);
});

Deno.test("the monitor's hook holds no node: import and no package", async () => {
  const imports = (await graphOf(["cli/commands/hook.ts", "cli/run_hook.ts"])).flatMap(({ imports }) => imports);
  assert.deepEqual(imports.filter((target) => !/^(lib|cli|install)\//.test(target)), []);
  assert.deepEqual(imports.filter((target) => /^lib\/(memory|team|scrobble|hub|monitor|setup)\//.test(target)), []);
  assert.doesNotMatch(Deno.readTextFileSync(`${PROGRAM}/hook.js`), /^import |node:|__require/m);
});

Deno.test("no shared chunk needs require, whose loading would double the time of every small command", () => {
  const chunks = listFolder(PROGRAM).filter((name) => name.startsWith("chunk-"));
  assert.ok(chunks.length > 0);
  assert.deepEqual(chunks.filter((name) => readText(`${PROGRAM}/${name}`).includes("createRequire")), []);
});
