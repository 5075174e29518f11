// What the rows of Kiro's session records mean. They are undocumented, so what we do not know is passed over.
import type { Facts, Happening } from "../../session/event.ts";
import { asCount, asList, asObject, type JsonObject } from "../../session/json.ts";
import { asName } from "../translator.ts";

const CALL_IS_OVER = ["completed", "failed", "denied"];
const CANCELLED = /^(Response was interrupted|Tool use was cancelled) by the user/;

/** What a row of `messages.jsonl`, the record of the IDE and the V3 engine, says. A measurement goes into `facts`. */
export function readMessage(row: JsonObject, facts: Facts): Happening | undefined {
  const payload = asObject(row.payload);
  const call = asName(payload.toolCallId);
  switch (payload.type) {
    case "turn_start":
      return { kind: "prompt" };
    case "turn_end": {
      const reason = payload.stopReason;
      return {
        kind: "stop",
        outcome: reason === "cancelled" ? "interrupted" : reason === "error" ? "failed" : "completed",
      };
    }
    case "tool_call": {
      const kind = CALL_IS_OVER.includes(asName(payload.status) ?? "") ? "tool-end" : "tool-start";
      return call ? { kind, call, tool: asName(payload.toolName) } : undefined;
    }
    case "tool_result":
      return call ? { kind: "tool-end", call } : undefined;
    case "pending_interaction":
      return { kind: "wait", call };
    case "interaction_resolved":
      return { kind: "wait-end", call };
    case "session_metadata":
      if (payload.key === "contextUsage") facts.context = asPercent(asObject(payload.value).usagePercentage);
  }
}

/** Whether a row of the V2 engine's record is its note of Ctrl+C. The user's own words do not count. */
export function isCancellation({ kind, data }: JsonObject): boolean {
  const blocksOf = (holder: unknown): unknown[] =>
    asList(asObject(holder).content).map((block) => asObject(block).data);
  // A tool's result has blocks of its own.
  const texts = blocksOf(data).flatMap((block) => [block, ...blocksOf(block)]);
  return kind !== "Prompt" && texts.some((text) => typeof text === "string" && CANCELLED.test(text));
}

/** The value if it is a percentage, else `null`. */
export function asPercent(value: unknown): number | null {
  const percent = asCount(value);
  return percent !== undefined && percent <= 100 ? percent : null;
}
