import type { CommandSpec } from "../command.ts";

const DRY_RUN = { "--dry-run": "Show the changes and make none" };

export const DESKTOP_COMMANDS: CommandSpec[] = [
  { name: "widget", summary: "Open the small floating window", flags: { "--print": "Only print its address" } },
  {
    name: "focus",
    words: "[session]",
    summary: "Go to a session's terminal. Default: the most urgent one",
    start: "fast",
  },
  { name: "mute", words: "[duration]", summary: "Drop alerts for a time such as 30m, or until unmute" },
  { name: "unmute", summary: "Turn alerts on again" },
  { name: "alerts test", summary: "Send a test alert by every channel that is on" },
  {
    name: "install-autostart",
    summary: "Start the widget now and at every login",
    flags: {
      "--hub": "Run hub serve as a user service instead",
      "--listen ADDR": "With --hub, as for hub serve",
      "--tls-cert FILE": "With --hub, as for hub serve",
      "--tls-key FILE": "With --hub, as for hub serve",
      "--behind-proxy": "With --hub, as for hub serve",
      ...DRY_RUN,
    },
  },
  {
    name: "uninstall-autostart",
    summary: "Stop starting the widget at login",
    flags: { "--hub": "Stop and remove the hub's service instead", ...DRY_RUN },
  },
  { name: "install-launcher", summary: "Add the widget to your applications", flags: DRY_RUN },
  { name: "uninstall-launcher", summary: "Take the widget out of your applications", flags: DRY_RUN },
  {
    name: "timeline",
    words: "<from>",
    summary: "Print the dashboard's timeline as JSON",
    hidden: true,
    start: "fast",
    tuning: "heavy",
  },
];
