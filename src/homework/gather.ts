import type { Context } from '../base/context.ts';
import { callingAgents } from '../clients/registry.ts';
import type { Project } from '../git/project.ts';
import type { Located } from '../history/events.ts';
import { type History, withHistory } from '../history/history.ts';
import { isGone, type Kept, keep } from '../history/kept.ts';
import { DAY_MS, explainNothing, sessionsIn, withSubagents } from '../history/select.ts';
import type { Session } from '../history/session.ts';
import { type Skipped, skipWarnings } from '../history/skipped.ts';
import { chooseSession } from './choose.ts';
import { Dismissals } from './dismissals.ts';
import type { Finding } from './finding.ts';
import { findingLog, type StoredFinding } from './finding-log.ts';
import { groupSightings, mostImportantFirst, withoutDismissed } from './grouping.ts';
import { SIGHTINGS } from './kept-sightings.ts';
import { withoutPermitted } from './permitted.ts';
import { DIGEST_NAME, type Sighting } from './sighting.ts';
import { fromStored } from './stored.ts';
import { WORDINGS } from './wording/index.ts';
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
  /** Those whose transcripts are gone are among them. */
  sessions: Session[];
  /** Every session that has a transcript. */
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

/** What has been found in the sessions at hand is recorded, and they are joined by those whose transcripts are gone. */
async function withKept(
  context: Context,
  all: Session[],
  found: Map<Session, Located<Sighting>[]>,
): Promise<Kept<Located<Sighting>>> {
  const { items, warnings } = await keep(context, SIGHTINGS, all, found);
  // What an earlier reins took for a kind of mistake, this one may not.
  const isKnown = ({ kind }: Sighting): boolean => kind in WORDINGS.en.stories;
  return { items: new Map([...items].map(([session, seen]) => [session, seen.filter(isKnown)])), warnings };
}

type Catalogue = Pick<History, 'sessions' | 'here' | 'forgotten'>;

function choose(
  catalogue: Catalogue,
  context: Context,
  { session, days, allProjects }: Selection,
): { single: Session | undefined; sessions: Session[]; warnings: string[] } {
  const many = !session && Boolean(allProjects || days);
  const choice = many ? undefined : chooseSession(catalogue, context, session);
  const single = choice?.session;
  const alone = single ? [single] : [];
  const chosen = many ? sessionsIn(catalogue, { allProjects, days }, context.now()) : alone;
  const sessions = withSubagents(catalogue, chosen).filter(({ startedByReins }) => !startedByReins);
  return { single, sessions, warnings: choice?.warnings ?? [] };
}

/** The sessions to judge: all of this project's, so that none is lost unseen, and any others that may be chosen. */
function judgedIn(history: History, { session: id, allProjects }: Selection, context: Context): Session[] {
  const named = id ? [id] : callingAgents(context.env).flatMap(({ session }) => session ?? []);
  const isNamed = (session: Session): boolean =>
    named.some((name) => session.id.startsWith(name) || name === `${session.client}:${session.id}`);
  const wanted = [...sessionsIn(history, { allProjects }, context.now()), ...history.sessions.filter(isNamed)];
  return withSubagents(history, wanted).filter(({ startedByReins }) => !startedByReins);
}

export async function gather(context: Context, selection: Selection): Promise<Gathered> {
  const { history, found } = await withHistory(context, (history) => ({
    history,
    found: history.digested<Sighting>(DIGEST_NAME, judgedIn(history, selection, context)),
  }));
  const { here, forgotten, lookedIn, read } = history;
  const kept = await withKept(context, history.sessions, found);
  const gone = [...kept.items.keys()].filter(isGone);
  const everySession = [...history.sessions, ...gone].sort((a, b) => b.ended - a.ended);
  const { single, sessions, warnings } = choose({ sessions: everySession, here, forgotten }, context, selection);
  const sightings = new Map(sessions.map((session) => [session, kept.items.get(session) ?? []]));
  const skipped = history.skipped(sessions);
  const scope = { allProjects: selection.allProjects, days: selection.days || undefined };
  return {
    here,
    single,
    all: history.sessions,
    sessions,
    sightings: await withoutPermitted(context, sightings, here),
    existing: new Set(history.sessions.map(({ id }) => id)),
    skipped,
    lookedIn,
    read,
    warnings: [...history.warnings, ...kept.warnings, ...warnings, ...skipWarnings(skipped)],
    nothing: sessions.length ? null : explainNothing(history, scope, 'reins homework'),
  };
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
  const isInScope = ({ session, project, time }: StoredFinding): boolean => {
    if (session && ids.has(session)) return true;
    if (single || (session && existing.has(session))) return false;
    return (allProjects || project === here.name) && Date.parse(time) >= since;
  };
  const stored = [...new Map(entries.map((entry) => [entry.id, entry])).values()].filter(isInScope);
  const dismissals = new Dismissals(context);
  const findings = [
    ...groupSightings(withoutDismissed(sightings, dismissals), words),
    ...stored.filter(({ id }) => !dismissals.has(id)).map(fromStored),
  ];
  return { findings: findings.sort(mostImportantFirst), warnings: [...warnings, ...dismissals.warnings] };
}
