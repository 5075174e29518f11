// The real Gemini CLI, against a scripted model on loopback.
import { whichSync } from "which";
import { npmTool } from "../support/tools.ts";
import { scriptedProject } from "./scripted.ts";

const VERSION = "0.72.0";

/** Puts Gemini CLI on the sandbox's PATH, with its settings. Call it before `install`. */
export async function realGemini(box, script) {
  const entry = `${await npmTool(`@google/gemini-cli@${VERSION}`)}/@google/gemini-cli/bundle/gemini.js`;
  const program = box.script("gemini", `exec '${whichSync("node")}' '${entry}' "$@"`);
  const { url, cwd } = await scriptedProject(box, script);
  box.write(".gemini/settings.json", {
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    tools: { useRipgrep: false },
    security: { auth: { selectedType: "gemini-api-key" } },
  });
  const env = { GEMINI_API_KEY: "made-up", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" };
  const words = [program, "-m", "gemini-2.5-flash"];
  const turn = (prompt) => box.exec([...words, "--approval-mode", "yolo", "-p", prompt], { cwd, env });
  return { words, env, cwd, turn };
}
