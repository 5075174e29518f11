import { askDisplays } from "../ask_displays.ts";

export default function deviceStatus(): Promise<void> {
  return askDisplays({ command: "status" });
}
