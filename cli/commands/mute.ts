import { mute, parseDuration, unmute } from "../../lib/outputs/alerts/mute.ts";
import type { Input } from "../command.ts";

export default function muteAlerts({ words: [word] }: Input): void {
  const ms = word === undefined ? Infinity : parseDuration(word);
  if (ms === 0) {
    unmute();
    return console.log("Alerts are on.");
  }
  mute(Date.now() + ms);
  console.log(`Alerts are muted${word ? ` for ${word}` : ""}. "vibemon unmute" turns them on again.`);
}
