import { makeBrief } from "../../lib/memory/brief.ts";
import { currentHome } from "../../lib/memory/home.ts";
import { hostNamed } from "../../lib/memory/hosts.ts";
import { plain } from "../../lib/views/words.ts";
import type { Input } from "../command.ts";

export default async function brief(input: Input): Promise<void> {
  const { text } = await makeBrief(currentHome(), hostNamed(input.value("agent") ?? "claude"));
  console.log(text.replace(/[^\n\t]+/g, plain));
}
