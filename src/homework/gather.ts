import type { Context } from '../base/context.ts';
import type { Project } from '../git/project.ts';
import type { Located } from '../history/events.ts';
import { type History, withHistory } from '../history/history.ts';
import { DAY_MS, explainNothing, sessionsIn, withSubagents } from '../history/select.ts';
import type { Session } from '../history/session.ts';
import { type Skipped, skipWarnings } from '../history/skipped.ts';
import { chooseSession } from './choose.ts';
import { Dismissals } from './dismissals.ts';
import type { Finding } from './finding.ts';
import { findingLog } from './finding-log.ts';
import { groupSightings, mostImportantFirst, withoutDismissed } from './grouping.ts';
import { DIGEST_NAME, type Sighting } from './sighting.ts';
import { fromStored } from './stored.ts';
import type { Wording } from './wording/wording.ts';

export interface Selection {
  session?: string;
  /** 0 means the current session alone. */
  days?: number;
  allProjects: boolean;
}

export interface Gathered {
  here: Project;
  /** The one session that was asked for, if it was one. */
  single: Session | undefined;
  sessions: Session[];
  /** Every session of the history. */
  all: Session[];
  sightings: Map<Session, Located<Sighting>[]>;
  /** The ids of every session that still has a transcript. */
  existing: Set<string>;
  skipped: Skipped[];
  lookedIn: string[];
  read: History['read'];
  warnings: string[];
  /** Set when there was no session to look at. */
  nothing: ReturnType<typeof explainNothing> | null;
}

export function gather(context: Context, { session, days, allProjects }: Selection): Promise<Gathered> {
  const scope = { allProjects, days: days || undefined };
  return withHistory(context, (history) => {
    const many = !session && (allProjects || scope.days !== undefined);
    const choice = many ? undefined : chooseSession(history, context, session);
    const single = choice?.session;
    const alone = single ? [single] : [];
    const chosen = many ? sessionsIn(history, scope, context.now()) : alone;
    const sessions = withSubagents(history, chosen).filter(({ startedByReins }) => !startedByReins);
    const skipped = history.skipped(sessions);
    return {
      here: history.here,
      single,
      all: history.sessions,
      sessions,
      sightings: history.digested<Sighting>(DIGEST_NAME, sessions),
      existing: new Set(history.sessions.map(({ id }) => id)),
      skipped,
      lookedIn: history.lookedIn,
      read: history.read,
      warnings: [...history.warnings, ...(choice?.warnings ?? []), ...skipWarnings(skipped)],
      nothing: chosen.length ? null : explainNothing(history, scope, 'reins homework'),
    };
  });
}

/** What code found in the sessions and what agents have handed in about them, most important first. */
export function findingsOf(
  context: Context,
  gathered: Gathered,
  { days, allProjects }: Selection,
  words: Wording,
): { findings: Finding[]; warnings: string[] } {
  const { here, single, sessions, sightings, existing } = gathered;
  const ids = new Set(sessions.map(({ id }) => id));
  const since = allProjects && !days ? 0 : context.now() - (days || 1) * DAY_MS;
  const { entries, warnings } = findingLog(context).read();
  // A finding outlives its transcript, and then goes by its own project and time.
  const stored = [...new Map(entries.map((entry) => [entry.id, entry])).values()].filter(
    ({ session, project, time }) =>
      session && existing.has(session)
        ? ids.has(session)
        : !single && (allProjects || project === here.name) && Date.parse(time) >= since,
  );
  const dismissals = new Dismissals(context);
  const findings = [
    ...groupSightings(withoutDismissed(sightings, dismissals), words),
    ...stored.filter(({ id }) => !dismissals.has(id)).map(fromStored),
  ];
  return { findings: findings.sort(mostImportantFirst), warnings: [...warnings, ...dismissals.warnings] };
}
