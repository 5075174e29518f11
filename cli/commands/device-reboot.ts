import { askDisplays } from "../ask_displays.ts";

export default function deviceReboot(): Promise<void> {
  return askDisplays({ command: "reboot" });
}
