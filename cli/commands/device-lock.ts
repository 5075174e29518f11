import { Places } from "../../lib/monitor/places.ts";
import { cut } from "../../lib/outputs/payload.ts";
import { UserError } from "../../lib/platform/errors.ts";
import { askDisplays } from "../ask_displays.ts";
import type { Input } from "../command.ts";

export default function deviceLock({ words: [named] }: Input): Promise<void> {
  const here = new Places().of(Deno.cwd(), Date.now());
  const project = named || (here.worktree ?? here.project);
  if (!project) throw new UserError("This folder has no name. Name the project: vibemon device lock <project>");
  return askDisplays({ command: "lock", project: cut(project, 128) });
}
