/**
 * Modules that get a bundle of their own, by the name that `importBundle` takes. The hub and the quick commands keep
 * their heavy parts here: a plain `import()` would leave that code in their own bundle, to be read at every start.
 */
export const LAZY_BUNDLES: Record<string, string> = {
  fleet: "lib/hub/fleet/serve.ts",
  outputs: "lib/outputs/outputs.ts",
  "guard-rules": "lib/memory/guard/rules.ts",
  secretlint: "lib/redact/secretlint.ts",
  "scrobble-atproto": "lib/scrobble/atproto.ts",
  "scrobble-flushing": "lib/scrobble/flush.ts",
  "scrobble-segment": "lib/scrobble/segment.ts",
  "statusline-wrapped": "lib/usage/wrapped.ts",
  "team-engine": "lib/team/hub/engine.ts",
  "team-events": "lib/team/hook/events.ts",
  "team-occasion": "lib/team/hook/occasion.ts",
  "usage-probe": "lib/usage/probe.ts",
};
