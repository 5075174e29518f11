import assert from "node:assert/strict";
import { pushToNtfy } from "./push.ts";

// It has no permission to use the network, so a fault here could send nothing.
Deno.test("ntfy's token crosses no network in clear text", { permissions: { net: false } }, async () => {
  const alert = { kind: "failed", title: "a", body: "b" };
  await assert.rejects(pushToNtfy(alert, { url: "http://ntfy.invalid/topic", token: "tk" }), /in clear text/);
});
