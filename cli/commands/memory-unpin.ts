import { currentHome } from "../../lib/memory/home.ts";
import { unpin } from "../../lib/memory/reports.ts";
import { UserError } from "../../lib/platform/errors.ts";
import { plain } from "../../lib/views/words.ts";
import type { Input } from "../command.ts";

export default function memoryUnpin({ words: [report] }: Input): void {
  if (!report) throw new UserError('Cannot unpin nothing: name a report. "vibemon memory pin" lists the pinned ones.');
  console.log(`Unpinned ${plain(unpin(currentHome(), report))}`);
}
