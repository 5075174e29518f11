import { validate } from "compare-versions";
import { whichSync } from "which";
import { runProgram } from "../platform/run.ts";

/** Every program of this name on PATH. */
export function findOnPath(name: string): string[] {
  return [...whichSync(name, { all: true, nothrow: true }) ?? []];
}

/** The first version number in a text. */
export function versionIn(text: string | undefined): string | undefined {
  const version = text?.match(/\d+\.\d+\.\d+/)?.[0];
  return version && validate(version) ? version : undefined;
}

/** What a program gives as its version, or `undefined` if it will not say. */
export async function versionOf(program: string): Promise<string | undefined> {
  return versionIn((await runProgram([program, "--version"]))?.stdout);
}
