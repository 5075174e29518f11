import type { Input } from "../command.ts";
import { printFindings } from "../findings.ts";
import { diagnose } from "../parts.ts";

export default async function doctor(input: Input): Promise<number> {
  const findings = await diagnose();
  if (input.has("json")) console.log(JSON.stringify({ findings }, null, 2));
  else printFindings(findings);
  return Number(findings.some(({ level }) => level === "problem"));
}
