import { fields } from '../../base/json.ts';
import type { Place } from '../../base/locations.ts';
import { isGone, type Keeping, keep } from '../../history/kept.ts';
import type { Session } from '../../history/session.ts';
import type { Match, Trial } from '../backtest/replay.ts';

interface KeptMatch extends Omit<Match, 'session' | 'project'> {
  /** The id of the check that it went against. */
  check: string;
}

/** The calls that went against written rules, with their redacted quotes. */
export const BREACHES: Keeping<KeptMatch> = {
  file: 'breaches.jsonl',
  isItem(value) {
    const { check, file, quote, stance, line, time } = fields(value);
    return (
      [check, file, quote, stance].every((text) => typeof text === 'string') &&
      [line, time].every((number) => typeof number === 'number')
    );
  },
  contentOf: ({ check, quote }) => `${check} ${quote}`,
};

/** The sessions that were tried against written rules before their transcripts went. */
export async function goneButTried(place: Place, all: Session[]): Promise<Session[]> {
  const { items } = await keep(place, BREACHES, all, new Map());
  return [...items.keys()];
}

/**
 * Records the matches of the trials, which are by the ids of their checks. Returns by the same ids the matches in all of
 * `searched`, including the sessions whose transcripts are gone.
 */
export async function withKeptMatches(
  place: Place,
  trials: Map<string, Trial>,
  all: Session[],
  searched: Session[],
): Promise<{ matches: Map<string, Match[]>; warnings: string[] }> {
  const bySession = new Map(searched.map(({ id }): [string, KeptMatch[]] => [id, []]));
  const finished = new Map([...trials].filter(([, { fault }]) => !fault));
  for (const [check, trial] of finished)
    for (const { session, project: _, ...match } of trial.matches) bySession.get(session)?.push({ check, ...match });
  const existing = searched.filter((session) => !isGone(session));
  const found = new Map(existing.map((session) => [session, bySession.get(session.id) ?? []]));
  const { items, warnings } = await keep(place, BREACHES, all, found, ({ check }) => finished.has(check));

  const matches = new Map([...trials.keys()].map((check): [string, Match[]] => [check, []]));
  for (const [{ id, project }, kept] of items) {
    if (!bySession.has(id)) continue;
    for (const { check, ...match } of kept) matches.get(check)?.push({ session: id, project: project.name, ...match });
  }
  return { matches, warnings };
}
