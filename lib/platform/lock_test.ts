import assert from "node:assert/strict";
import { LockBusy, takeLock, takeLockSync } from "./lock.ts";

function lockTest(title, body) {
  Deno.test(title, async () => {
    const folder = Deno.makeTempDirSync();
    try {
      await body(`${folder}/new/a.lock`);
    } finally {
      Deno.removeSync(folder, { recursive: true });
    }
  });
}

lockTest("a lock that stays held is given up with its name and a remedy, and is free once let go", async (path) => {
  const isBusy = (error) =>
    error instanceof LockBusy && error.message.includes(path) && /Try again/.test(error.message);
  {
    using _held = takeLockSync(path);
    assert.throws(() => takeLockSync(path, { waitMs: 20 }), isBusy);
    await assert.rejects(takeLock(path, { waitMs: 20 }), isBusy);
  }
  takeLockSync(path, { waitMs: 0 }).close();
});

lockTest("takeLock gets a lock that is let go while it waits", async (path) => {
  const held = takeLockSync(path);
  const waiting = takeLock(path, { waitMs: 60_000 });
  held.close();
  using _ours = await waiting;
  assert.throws(() => takeLockSync(path, { waitMs: 0 }), LockBusy);
});

lockTest("shared locks admit each other, and keep out an exclusive one", (path) => {
  using _first = takeLockSync(path, { shared: true });
  using _second = takeLockSync(path, { shared: true, waitMs: 0 });
  assert.throws(() => takeLockSync(path, { waitMs: 0 }), LockBusy);
});
