import { configJsonSchema, listKeys, masked, valueOf } from "../../lib/config/keys.ts";
import { configPath } from "../../lib/config/load.ts";
import { VARIABLES } from "../../lib/config/variables.ts";
import { shortPath } from "../../lib/platform/paths.ts";
import type { JsonObject } from "../../lib/session/json.ts";
import { renderTable } from "../../lib/views/columns.ts";
import type { Input } from "../command.ts";
import { currentScreen } from "../screen.ts";
import { currentSettings } from "../settings.ts";

export default function config(input: Input): void {
  if (input.has("schema")) return console.log(JSON.stringify(configJsonSchema(), null, 2));
  const settings = masked(currentSettings()) as JsonObject;
  if (input.has("json")) return console.log(JSON.stringify(settings, null, 2));
  const variables = new Map(Object.entries(VARIABLES).filter(([, name]) => Deno.env.get(name)));
  const lines = renderTable([...listKeys().keys()], {
    screen: currentScreen(),
    columns: [
      { heading: "KEY", text: (key) => key },
      { heading: "VALUE", text: (key) => JSON.stringify(valueOf(settings, key) ?? null), rank: 1, min: 20 },
      { heading: "FROM", text: (key) => variables.get(key) ?? "", rank: 2 },
    ],
  });
  console.log([`Settings in ${shortPath(configPath())}`, ...lines].join("\n"));
  if (variables.size) console.log('Only a hub that you start yourself, with "vibemon hub", takes variables.');
}
