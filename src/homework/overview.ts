import type { Context } from '../base/context.ts';
import { isSystemError, messageOf, ReinsError } from '../base/errors.ts';
import { isUnwritable } from '../base/sqlite.ts';
import type { ClientName } from '../clients/names.ts';
import { DAY_MS, daysSince } from '../history/select.ts';
import type { Session } from '../history/session.ts';
import { advisedFindings } from './advice.ts';
import { Dismissals } from './dismissals.ts';
import type { Evidence, Finding } from './finding.ts';
import { findingLog } from './finding-log.ts';
import { type Gathered, gather } from './gather.ts';
import { withoutDismissed } from './grouping.ts';
import { type MistakeCount, mistakeCountLog } from './mistake-counts.ts';
import type { Sighting } from './sighting.ts';
import { WORDINGS } from './wording/index.ts';

const EVERY_AGE = { days: 100_000, allProjects: false };

/** One time that a mistake was made. */
export interface Occurrence {
  session: string;
  /** Null if nothing else is kept of its session. */
  client: string | null;
  /** Milliseconds since 1970. */
  time: number;
  evidence: Pick<Evidence, 'file' | 'line' | 'quote' | 'role'>[];
}

export interface Mistake extends Omit<Finding, 'evidence' | 'sessions' | 'projects'> {
  /** Newest first. */
  occurrences: Occurrence[];
}

export interface Retrospect {
  /** The period that it covers. */
  days: number;
  /** Of the last so many days, most important first. */
  mistakes: Mistake[];
  /** This project's sessions in those days, and of any age. */
  sessions: { recent: number; total: number };
  /** When the latest session ended, in milliseconds since 1970. */
  latest: number | null;
  /** Those with a session in those days. */
  clients: ClientName[];
  /** Of any age, including the sessions whose transcripts are gone. */
  counts: MistakeCount[];
  warnings: string[];
}

function countOf({ id, client, project, parent, ended, automated }: Session, sightings: Sighting[]): MistakeCount {
  const times: MistakeCount['times'] = {};
  for (const { kind, time } of sightings) {
    const category = kind.slice(0, kind.indexOf('/'));
    if (automated && category === 'correction') continue;
    times[category] ??= [];
    times[category].push(time || ended);
  }
  return { session: id, client, project: project.name, parent, ended, times };
}

const stampOf = ({ project, ended, times }: MistakeCount): string => `${project} ${ended} ${JSON.stringify(times)}`;

/** Adds what history holds now to the kept counts. Where they cannot be read or written, history alone answers. */
async function keptCounts(
  context: Context,
  { sightings, here }: Gathered,
  warnings: string[],
): Promise<MistakeCount[]> {
  const fresh = [...withoutDismissed(sightings, new Dismissals(context))].map(([session, seen]) =>
    countOf(session, seen),
  );
  const log = mistakeCountLog(context);
  const kept = new Map<string, MistakeCount>();
  try {
    const stored = log.read();
    warnings.push(...stored.warnings);
    for (const count of stored.entries) kept.set(count.session, count);
    const changed = fresh.filter((count) => {
      const earlier = kept.get(count.session);
      return !earlier || stampOf(earlier) !== stampOf(count);
    });
    if (changed.length) await log.locked(() => log.append(changed));
  } catch (error) {
    if (error instanceof ReinsError) warnings.push(messageOf(error));
    else if (!isSystemError(error) && !isUnwritable(error)) throw error;
  }
  for (const count of fresh) kept.set(count.session, count);
  return [...kept.values()].filter(({ project }) => project === here.name);
}

/** An agent's findings are records of their own, so they join their session's counts only when read. */
function withAgentFindings(context: Context, counts: MistakeCount[]): MistakeCount[] {
  const bySession = new Map(counts.map((count) => [count.session, count]));
  const { entries } = findingLog(context).read();
  const dismissals = new Dismissals(context);
  for (const { id, session, category } of new Map(entries.map((entry) => [entry.id, entry])).values()) {
    if (dismissals.has(id)) continue;
    const count = bySession.get(session ?? '');
    if (count) count.times = { ...count.times, [category]: [...(count.times[category] ?? []), count.ended] };
  }
  return counts;
}

function toMistakes(findings: Finding[], { sightings }: Gathered): Mistake[] {
  const clients = new Map<string, string>();
  const times = new Map<string, number>();
  for (const [{ id, client, ended }, seen] of sightings) {
    clients.set(id, client);
    for (const { quotes, time } of seen) times.set(`${id} ${quotes.map(({ line }) => line)}`, time || ended);
  }
  return findings.map(({ evidence: all, sessions: _, projects: __, ...finding }) => {
    const grouped = new Map<number, Evidence[]>();
    for (const item of all) grouped.set(item.occurrence, [...(grouped.get(item.occurrence) ?? []), item]);
    const occurrences = [...grouped.values()].map((evidence): Occurrence => {
      const session = evidence[0]?.session ?? '';
      return {
        session,
        client: clients.get(session) ?? null,
        time: times.get(`${session} ${evidence.map(({ line }) => line)}`) ?? Date.parse(finding.lastSeen),
        evidence: evidence.map(({ file, line, quote, role }) => ({ file, line, quote, role })),
      };
    });
    return { ...finding, occurrences };
  });
}

/**
 * What `homework --days` finds, with no draft. `forListing` leaves out the rules that each mistake broke. With `orOlder`,
 * a period that has no session is widened to hold them all.
 */
export async function retrospect(
  context: Context,
  wanted: number,
  { forListing = false, orOlder = false } = {},
): Promise<Retrospect> {
  const all = await gather(context, EVERY_AGE);
  const ends = all.sessions.map(({ ended }) => ended).sort((a, b) => b - a);
  const [latest = null] = ends;
  const isEmpty = latest !== null && latest < context.now() - wanted * DAY_MS;
  const days = orOlder && isEmpty ? daysSince(ends.at(-1) ?? 0, context.now()) : wanted;
  const isRecent = ({ ended }: Session): boolean => ended >= context.now() - days * DAY_MS;
  const recent: Gathered = {
    ...all,
    sessions: all.sessions.filter(isRecent),
    sightings: new Map([...all.sightings].filter(([session]) => isRecent(session))),
  };
  const found = await advisedFindings(context, recent, { days, allProjects: false }, WORDINGS.en, { forListing });
  const warnings = [...all.warnings, ...found.warnings];
  const own = ({ sessions }: Gathered): number => sessions.filter(({ mode }) => mode !== 'subagent').length;
  return {
    days,
    latest,
    mistakes: toMistakes(found.findings, recent),
    sessions: { recent: own(recent), total: own(all) },
    clients: [...new Set(recent.sessions.map(({ client }) => client))],
    counts: withAgentFindings(context, await keptCounts(context, all, warnings)),
    warnings,
  };
}
