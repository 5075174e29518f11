// Every output of one hub. The hub loads this bundle only when some output is turned on.
import type { Config } from "../config/schema.ts";
import type { Monitor } from "../monitor/monitor.ts";
import { messageOf } from "../platform/errors.ts";
import { fileStamp } from "../platform/files.ts";
import type { SessionView, Snapshot } from "../session/snapshot.ts";
import { Board } from "./board.ts";
import type { BoardCommand } from "./board_protocol.ts";
import { isDesktop, launchCommand, showDesktop } from "./desktop.ts";
import { forgetFailures, Health, logDebug } from "./health.ts";
import { Lights } from "./lights/lights.ts";
import { openClawPath, openClawSettings } from "./openclaw.ts";
import { Outbox } from "./outbox.ts";
import { type Report, reportOf } from "./report.ts";
import { planTargets, targetName, type TargetPlan } from "./targets.ts";

/** A session that began longer ago than this, before the hub did, is no reason to start Desktop. */
const JUST_STARTED_MS = 30_000;

/** OpenClaw's sessions have settings of their own. */
type Audience = "openclaw" | "others";

interface Channel {
  health: Health;
  /** There is none where the settings cannot work. */
  outbox?: Outbox;
  audiences: Audience[];
}

export interface OutputsHost {
  monitor: Monitor;
  snapshot(): Snapshot;
  /** The same object for as long as the settings stay the same. */
  settings(): Config;
}

/** Keeps an outbox for each target in the settings, and the lights. */
export class Outputs {
  readonly lights: Lights = new Lights();
  readonly #channels = new Map<string, Channel>();
  #settings: Record<Audience, Config> | undefined;
  #openClawStamp = "";
  #known = new Set<string>();
  #isLaunching = false;

  constructor(readonly host: OutputsHost) {
    // An earlier hub may have had other outputs.
    forgetFailures();
  }

  /** Sends what has changed. `ended` has the sessions that have just ended. */
  update(ended: SessionView[]): void {
    this.#configure();
    const snapshot = this.host.snapshot();
    const reports = [...snapshot.sessions, ...ended]
      .flatMap((session) => reportOf(session, this.host.monitor.sessions.get(session.key)) ?? []);
    for (const { outbox, audiences } of this.#channels.values()) {
      outbox?.update(reports.filter((report) => audiences.includes(audienceOf(report))));
    }
    this.lights.show(snapshot, this.#settings!.others.lights);
    for (const report of reports) if (this.#hasJustStarted(report)) this.#launchDesktop(audienceOf(report));
    this.#known = new Set(reports.map(({ session }) => session.key));
  }

  /** Follows the settings, and lets each output repeat, retry and look for its device. */
  tick(now: number): void {
    if (this.#configure()) this.update([]);
    for (const outbox of this.#outboxes()) outbox.tick();
    this.lights.tick(now);
  }

  isBusy(): boolean {
    return this.#outboxes().some((outbox) => outbox.isBusy());
  }

  /** Asks the board on this port, if we hold that port open. */
  askBoard(path: string, command: BoardCommand): Promise<string> | undefined {
    const boards = this.#outboxes().map(({ target }) => target).filter((target) => target instanceof Board);
    return boards.find((board) => board.path === path)?.ask(command);
  }

  /** Turns the lights off, and sends what can still be sent. */
  async stop(): Promise<void> {
    const flushes = this.#outboxes().map((outbox) => outbox.flush().then(() => outbox.close()));
    await Promise.all([this.lights.stop(), ...flushes]);
  }

  #outboxes(): Outbox[] {
    return [...this.#channels.values()].flatMap(({ outbox }) => outbox ?? []);
  }

  /** Returns whether the settings have changed. */
  #configure(): boolean {
    const [others, stamp] = [this.host.settings(), fileStamp(openClawPath())];
    if (others === this.#settings?.others && stamp === this.#openClawStamp) return false;
    [this.#settings, this.#openClawStamp] = [{ others, openclaw: openClawSettings(others).config }, stamp];
    const wanted = Map.groupBy(
      (["others", "openclaw"] as const).flatMap((audience) =>
        planTargets(this.#settings![audience]).map((plan) => ({ plan, audience }))
      ),
      ({ plan }) => plan.id,
    );
    for (const [id, { outbox, health }] of this.#channels) {
      if (wanted.has(id)) continue;
      outbox?.close();
      health.recover();
      this.#channels.delete(id);
    }
    for (const [id, uses] of wanted) {
      const channel = this.#channels.get(id) ?? this.#open(uses[0]!.plan);
      this.#channels.set(id, { ...channel, audiences: uses.map(({ audience }) => audience) });
    }
    return true;
  }

  #open({ name, create }: TargetPlan): Omit<Channel, "audiences"> {
    const health = new Health(name);
    const log = (line: string): void => {
      if (this.#settings?.others.debug || this.#settings?.openclaw.debug) logDebug(line);
    };
    try {
      return { health, outbox: new Outbox(create(), { health, log, accounts: () => this.host.snapshot().accounts }) };
    } catch (error) {
      health.fail(messageOf(error), 'Correct it with "vibemon config set".');
      return { health };
    }
  }

  #hasJustStarted({ session, ended, aged, since }: Report): boolean {
    if (this.#known.has(session.key) || ended || aged) return false;
    const startedAt = session.state === "start" ? since : this.host.monitor.sessions.get(session.key)!.firstAt;
    return Date.now() - startedAt < JUST_STARTED_MS;
  }

  async #launchDesktop(audience: Audience): Promise<void> {
    const { auto_launch, http_urls } = this.#settings![audience];
    const url = auto_launch && http_urls.find(isDesktop);
    if (!url || this.#isLaunching) return;
    const channel = [...this.#channels.values()].find(({ health }) => health.name === targetName("http_urls", url));
    this.#isLaunching = true;
    try {
      if (await showDesktop(url, launchCommand(Deno.build.os, (name) => Deno.env.get(name)))) channel?.outbox?.resend();
    } catch (error) {
      channel?.health.fail(
        `cannot show VibeMon Desktop: ${messageOf(error)}`,
        "Start it by hand, or turn auto_launch off.",
      );
    }
    this.#isLaunching = false;
  }
}

function audienceOf({ session }: Report): Audience {
  return session.agent === "openclaw" ? "openclaw" : "others";
}
