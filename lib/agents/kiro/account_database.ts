// Apart from the code that reads it, since importing SQLite would slow every look at the accounts.
import { exists } from "../../platform/files.ts";
import { absolute } from "../../platform/paths.ts";

/** Where Kiro's IDE keeps its state, if it is installed here. The hub has no XDG_CONFIG_HOME, and gives the IDE's. */
export function kiroDatabase(configHome: string | undefined = Deno.env.get("XDG_CONFIG_HOME")): string | undefined {
  const folders = ["~/Library/Application Support", Deno.env.get("APPDATA"), configHome, "~/.config"];
  return folders.flatMap((folder) => folder ? absolute(`${folder}/Kiro/User/globalStorage/state.vscdb`) : [])
    .find(exists);
}
