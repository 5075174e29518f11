import { addContext } from "../../lib/agents/hook_output.ts";
import { makeBrief } from "../../lib/memory/brief.ts";
import { readHookCall } from "../../lib/memory/hook_call.ts";

export default async function sessionStart([agent]: string[]): Promise<void> {
  const call = await readHookCall(agent);
  if (!call) return;
  const { text, banner } = await makeBrief(call.home, call.host);
  addContext("SessionStart", text, { banner });
}
