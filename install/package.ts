// Gathers a release in dist/release: `deno task package`. Every step takes a folder, so tests can make a small one.
import { createHash } from "node:crypto";
import { listFolder, remove } from "../lib/platform/files.ts";
import { runProgram } from "../lib/platform/run.ts";
import { downloadUrl } from "./assets/release.ts";
import { bundle } from "./bundle.ts";
import { compile } from "./compile.ts";
import { executableName, PLATFORMS, VERSION } from "./release.ts";
import { deno, PROGRAM, ROOT } from "./tools.ts";

const NO_ADDRESS =
  'These install scripts and "vibemon upgrade" need VIBEMON_DOWNLOAD_URL, since they have no address. ' +
  "To give them one, set REPOSITORY in install/release.ts.";

/** Copies the install scripts with the download address filled in, and warns if there is none. */
export function writeInstallers(folder: string, url: string): void {
  if (!url) console.error(NO_ADDRESS);
  for (const name of ["install.sh", "install.ps1"]) {
    const script = Deno.readTextFileSync(`${ROOT}/install/${name}`);
    Deno.writeTextFileSync(`${folder}/${name}`, script.replace(/(?<=default_?url ?= ?)''/i, () => `'${url}'`));
  }
}

/** Lists every file's SHA-256, in the form that `sha256sum -c` reads. */
export function writeChecksums(folder: string): void {
  const lines = listFolder(folder).filter((name) => name !== "SHA256SUMS").map((name) =>
    `${createHash("sha256").update(Deno.readFileSync(`${folder}/${name}`)).digest("hex")}  ${name}\n`
  );
  Deno.writeTextFileSync(`${folder}/SHA256SUMS`, lines.join(""));
}

/** Packs the npm package with the program already bundled, and returns the tarball's path. */
export async function packForNpm(folder: string): Promise<string> {
  await bundle();
  const staged = Deno.makeTempDirSync();
  for (const part of ["install", "program"]) Deno.mkdirSync(`${staged}/${part}`);
  for (const name of ["README.md", "LICENSE", "install/npm_bin.mjs"]) {
    Deno.copyFileSync(`${ROOT}/${name}`, `${staged}/${name}`);
  }
  for (const name of listFolder(PROGRAM)) Deno.copyFileSync(`${PROGRAM}/${name}`, `${staged}/program/${name}`);
  const manifest = JSON.parse(Deno.readTextFileSync(`${ROOT}/package.json`));
  Deno.writeTextFileSync(
    `${staged}/package.json`,
    JSON.stringify({ ...manifest, files: ["install", "program"] }, null, 2),
  );
  const packed = await runProgram(["npm", "pack", "--pack-destination", folder], { cwd: staged, timeoutMs: 120_000 });
  remove(staged);
  if (packed?.code !== 0) throw new Error(`npm pack failed: ${packed?.stderr ?? "npm was not found"}`);
  return `${folder}/vibemon-${VERSION}.tgz`;
}

if (import.meta.main) {
  const [tag = `v${VERSION}`] = Deno.args;
  if (tag !== `v${VERSION}`) throw new Error(`Cannot release ${tag}: install/release.ts says ${VERSION}`);
  const folder = `${ROOT}/dist/release`;
  remove(folder);
  Deno.mkdirSync(folder, { recursive: true });
  await deno(["task", "build:extension"]);
  for (const platform of PLATFORMS) {
    const executable = await compile(`${folder}/${executableName(platform)}`, platform);
    await deno(["task", "build:extension", "--target", platform.editor, "--executable", executable]);
  }
  for (const name of ["vibemon.vsix", ...PLATFORMS.map(({ editor }) => `vibemon-${editor}.vsix`)]) {
    Deno.copyFileSync(`${ROOT}/dist/${name}`, `${folder}/${name}`);
  }
  await packForNpm(folder);
  writeInstallers(folder, downloadUrl());
  writeChecksums(folder);
  console.log(folder);
}
