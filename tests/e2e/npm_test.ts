import assert from "node:assert/strict";
import { dirname } from "pathe";
import { whichSync } from "which";
import { packForNpm } from "../../install/package.ts";
import { VERSION } from "../../install/release.ts";
import { deno, ROOT } from "../../install/tools.ts";
import { userHome } from "../../lib/platform/paths.ts";
import { payloadsFor, registeredCommand } from "../support/payloads.ts";
import { sandboxTest } from "../support/test.ts";

const NETWORK = /^(https?_proxy|no_proxy|npm_config_registry|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|DENO_CERT)$/i;

async function installAndRemove(box, source, flags) {
  // The way to the registry and the download caches are the machine's; all else is the sandbox's.
  const env = {
    ...Object.fromEntries(Object.entries(Deno.env.toObject()).filter(([name]) => NETWORK.test(name))),
    PATH: `${box.path("global/bin")}:${dirname(whichSync("node"))}:${box.env.PATH}`,
    npm_config_cache: `${userHome()}/.npm`,
    npm_config_prefix: box.path("global"),
    DENO_DIR: JSON.parse(await deno(["info", "--json"])).denoDir,
  };
  async function run(...words) {
    const { code, stdout, stderr } = await box.exec(words, { env });
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  }
  await run("npm", "install", "-g", "--prefer-offline", ...flags, source);
  assert.equal(await run("vibemon", "--version"), `vibemon ${VERSION}\n`);
  await run("vibemon", "install", "--codex");
  await run("npm", "uninstall", "-g", "vibemon");
  if (box.has(".cache")) Deno.removeSync(box.path(".cache"), { recursive: true });

  const command = registeredCommand(box, ".codex/hooks.json", "Stop");
  await box.exec(["/bin/sh", "-c", command], { input: payloadsFor(box).request, env: { PATH: "" } });
  assert.equal((await (await box.hub()).snapshot()).signal, "blocked");
}

for (const flags of [[], ["--ignore-scripts"]]) {
  sandboxTest(`npm install -g ${flags} of the tarball gives hooks that outlive the package`, async (box) => {
    await installAndRemove(box, await packForNpm(box.home), flags);
  });

  sandboxTest(`npm install -g ${flags} of a git URL does too`, async (box) => {
    // A repository of the files as they are now, committed or not.
    const git = `git --git-dir='${box.path("repo.git")}' -c user.name=test -c user.email=test@example.com`;
    const script = `git init -q --bare '${
      box.path("repo.git")
    }' && ${git} --work-tree=. add -A && ${git} --work-tree=. commit -qm all`;
    assert.equal((await box.exec(["sh", "-c", script], { cwd: ROOT })).code, 0);
    await installAndRemove(box, `git+file://${box.path("repo.git")}`, flags);
  });
}

Deno.test("the package has the program's version and no lifecycle script", () => {
  const { version, scripts } = JSON.parse(Deno.readTextFileSync(`${ROOT}/package.json`));
  assert.deepEqual([version, scripts], [VERSION, undefined]);
});
