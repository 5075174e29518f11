import { catchUp } from "../../lib/memory/queue.ts";
import { closeInheritedDescriptors } from "../../lib/platform/descriptors.ts";

export default async function memoryCatchUp([home]: string[]): Promise<void> {
  closeInheritedDescriptors();
  if (home) await catchUp(home);
}
