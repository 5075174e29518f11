import { askDisplays } from "../ask_displays.ts";

export default function deviceUnlock(): Promise<void> {
  return askDisplays({ command: "unlock" });
}
