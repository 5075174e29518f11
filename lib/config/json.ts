// Strict JSON with the place of its first fault. `status` and the hub read the settings, so this does without a package.
import { messageOf } from "../platform/errors.ts";
import { isObject, type JsonObject } from "../session/json.ts";

/** The object that a file's text holds. It throws with the line and column of a fault, and never quotes the text. */
export function parseJsonObject(text: string): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    const lines = text.slice(0, faultOffset(text)).split(/\r\n?|\n/);
    throw new Error(`it is not valid JSON (line ${lines.length}, column ${[...lines.at(-1)!].length + 1})`);
  }
  if (isObject(value)) return value;
  throw new Error("it does not hold a JSON object");
}

// The parser names no place for an unexpected token, so this finds the longest beginning that could still become JSON.
function faultOffset(text: string): number {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (couldBecomeJson(text.slice(0, middle))) low = middle;
    else high = middle - 1;
  }
  return low;
}

function couldBecomeJson(beginning: string): boolean {
  try {
    JSON.parse(beginning);
    return true;
  } catch (error) {
    return new RegExp(`^Unexpected end|at position ${beginning.length} \\(line`).test(messageOf(error));
  }
}
