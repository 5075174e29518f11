// Which sessions are worth an alert.
import type { AlertSettings } from "../../config/alerts.ts";
import type { SessionView } from "../../session/snapshot.ts";
import { describeProject, formatDuration, plain } from "../../views/words.ts";
import { BACKLOG_MS, type News } from "./alert.ts";

/** A turn's end can still turn out to be a failure, or be followed at once by a queued prompt. */
export const SETTLE_MS = 1_000;

export interface SessionRules {
  now: number;
  settings: Pick<AlertSettings, "needs_you_seconds" | "long_turn_seconds">;
  /** When each session last had an alert, by key. Updated in place. */
  told: Record<string, number>;
}

/** The alerts that have fallen due. A state that began before a session's last alert has had its own. */
export function sessionNews(sessions: SessionView[], { now, settings, told }: SessionRules): News[] {
  return sessions.flatMap((session) => {
    const since = Date.parse(session.since);
    const late = now - since - (session.signal === "blocked" ? settings.needs_you_seconds * 1000 : SETTLE_MS);
    if (late < 0 || late > BACKLOG_MS || since < (told[session.key] ?? 0)) return [];
    const news = newsOf(session, settings.long_turn_seconds * 1000);
    if (news) told[session.key] = now + 1;
    return news ?? [];
  });
}

function newsOf(session: SessionView, longTurnMs: number): News | undefined {
  const { signal, agent, branch, tool, since, turnStartedAt } = session;
  const say = (kind: News["kind"], [headline, detail]: [string, string]): News => ({
    kind,
    title: `${describeProject(session)} ${headline}`,
    body: plain(`${agent}${branch ? ` on ${branch}` : ""} ${detail}`),
    sessionKey: session.key,
  });
  if (signal === "blocked" && !session.unattended) {
    return say("needs-you", ["needs you", tool ? `is waiting on ${tool}` : "is waiting for your answer"]);
  }
  if (signal === "error") return say("failed", ["failed", "stopped with an error"]);
  const turnMs = Date.parse(since) - Date.parse(turnStartedAt ?? "");
  if (signal === "done" && session.unread && turnMs >= longTurnMs) {
    return say("finished", ["finished", `worked for ${formatDuration(turnMs)}`]);
  }
}
