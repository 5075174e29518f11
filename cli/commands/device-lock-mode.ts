import { UserError } from "../../lib/platform/errors.ts";
import { askDisplays } from "../ask_displays.ts";
import type { Input } from "../command.ts";

const MODES = ["first-project", "on-thinking"];

export default function deviceLockMode({ words: [mode] }: Input): Promise<void> {
  if (mode !== undefined && !MODES.includes(mode)) {
    throw new UserError(`There is no lock mode ${JSON.stringify(mode)}. There are: ${MODES.join(", ")}`);
  }
  return askDisplays({ command: "lock-mode", mode });
}
