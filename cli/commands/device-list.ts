import { withoutCredentials } from "../../lib/config/address.ts";
import { isDesktop } from "../../lib/outputs/desktop.ts";
import { findLights } from "../../lib/outputs/lights/light.ts";
import { findPort } from "../../lib/platform/serial.ts";
import { renderTable } from "../../lib/views/columns.ts";
import type { Input } from "../command.ts";
import { currentScreen } from "../screen.ts";
import { currentSettings } from "../settings.ts";

export default function deviceList(input: Input): void {
  const { lights: { enabled }, http_urls, serial_port } = currentSettings();
  const lights = findLights().map((light) => ({
    name: light.id,
    kind: light.model.label + (light.cells ? `, ${light.cells} cells` : ""),
    path: light.device.path,
    enabled: light.isAmong(enabled),
  }));
  const displays = [
    ...http_urls.map((url) => ({
      name: "http_urls",
      kind: isDesktop(url) ? "VibeMon Desktop" : "ESP32 board",
      path: withoutCredentials(url),
    })),
    ...serial_port ? [{ name: "serial_port", kind: "ESP32 board", path: findPort(serial_port) ?? null }] : [],
  ];
  if (input.has("json")) return console.log(JSON.stringify({ lights, displays }));
  const rows = [...lights, ...displays.map((display) => ({ ...display, enabled: true }))];
  const lines = renderTable(rows, {
    screen: currentScreen(),
    columns: [
      { heading: "NAME", text: ({ name }) => name },
      { heading: "DEVICE", text: ({ kind }) => kind },
      { heading: "USE", text: ({ enabled }) => enabled ? "enabled" : "left alone" },
      { heading: "AT", text: ({ path }) => path ?? "not attached", rank: 1, min: 12 },
    ],
  });
  if (rows.length) console.log(lines.join("\n"));
  if (!lights.length) console.log("No light is attached.");
  else if (lights.some(({ enabled }) => !enabled)) console.log('To use a light, run "vibemon device enable <name>".');
}
