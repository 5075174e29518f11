// Apart from the code that reads it, since importing SQLite would slow every look at the accounts.
import { exists } from "../../platform/files.ts";
import { absolute } from "../../platform/paths.ts";

/** Where Kiro's IDE keeps its state, if it is installed here. */
export function kiroDatabase(): string | undefined {
  const folders = [
    "~/Library/Application Support",
    Deno.env.get("APPDATA"),
    Deno.env.get("XDG_CONFIG_HOME"),
    "~/.config",
  ];
  return folders.flatMap((folder) => folder ? absolute(`${folder}/Kiro/User/globalStorage/state.vscdb`) : [])
    .find(exists);
}
