import { currentHome } from "../../lib/memory/home.ts";
import { reindex } from "../../lib/memory/queue.ts";
import { counted } from "../../lib/views/phrases.ts";

export default async function memoryReindex(): Promise<void> {
  const index = await reindex(currentHome());
  const [sessions, files] = [Object.keys(index.sessions).length, Object.keys(index.files).length];
  console.log(`Indexed ${counted(sessions, "session")} in ${counted(files, "day file")}.`);
}
