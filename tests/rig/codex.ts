// The real Codex, against a scripted model on loopback.
import { whichSync } from "which";
import { npmTool } from "../support/tools.ts";
import { startOpenAiModel } from "./openai_model.ts";

const VERSION = "0.177.4";

/** Puts Codex on the sandbox's PATH. `requests()` gives what the model has been sent. */
export async function realCodex(box, script = {}, { cwd = box.path("code/shop"), routes } = {}) {
  const launcher = `${await npmTool(`@openai/codex@${VERSION}`)}/@openai/codex/bin/codex.js`;
  const program = box.script("codex", `exec '${whichSync("node")}' '${launcher}' "$@"`);
  const log = box.write(`${box.bin}/requests-${crypto.randomUUID()}.jsonl`, "");
  const model = await startOpenAiModel({ script, routes, log });
  box.defer(() => model.close());
  for (const folder of [cwd, box.path(".codex")]) Deno.mkdirSync(folder, { recursive: true });
  const settings = [
    'model_provider="mock"',
    `model_providers.mock={name="mock",base_url="${model.url}/v1",wire_api="responses",env_key="MOCK_KEY"}`,
    `chatgpt_base_url="${model.url}/backend-api/"`,
    "check_for_update_on_startup=false",
    "analytics.enabled=false",
    "feedback.enabled=false",
    "features.plugins=false",
    "features.apps=false",
  ].flatMap((setting) => ["-c", setting]);
  const env = { MOCK_KEY: "made-up" };
  /** One headless turn. Unless `trust` is false, hooks run without review, by Codex's own flag for tests. */
  function turn(prompt, { args = [], trust = true, ...options } = {}) {
    const flags = [
      "--skip-git-repo-check",
      ...(trust ? ["--dangerously-bypass-hook-trust"] : []),
      "-s",
      "danger-full-access",
    ];
    return box.exec([program, "exec", ...flags, "-m", "gpt-5.5", ...settings, ...args, prompt], {
      cwd,
      ...options,
      env: { ...env, ...options.env },
    });
  }
  const requests = () => box.read(log).split("\n").filter(Boolean).map((line) => JSON.parse(line).body);
  return { program, env, cwd, settings, url: model.url, requests, turn };
}
