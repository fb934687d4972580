import { plural } from '../base/text.ts';
import type { Session } from './model.ts';
import type { Audit } from './store/audit.ts';
import { slugOf } from './store/create.ts';

const MOST_EPISODES = 5;
const FILLER = new Set('a all an and every for in its my of on or our the their these this to with your'.split(' '));

/** An earlier audit of a like subject. What another program told the OCA has no slug or subject of its own. */
export interface Episode {
  source: 'local' | 'oca';
  slug: string | null;
  subject: string | null;
  status: string;
  at: string;
  summary: string;
}

/** An episode with the id of its audit, if it names one. */
export type Remembered = Episode & { id: string | null };

export const keywords = (subject: string): Set<string> =>
  new Set(
    slugOf(subject)
      .split('-')
      .filter((word) => word && !FILLER.has(word))
      .map((word) => word.replace(/(?<=...)s$/, '')),
  );

/** The share of the shorter subject's words that the other has too. */
function likeness(a: Set<string>, b: Set<string>): number {
  return [...a].filter((word) => b.has(word)).length / Math.max(1, Math.min(a.size, b.size));
}

/** How far an audit got, and the last reason that it gave. */
export function progressOf({ outcome, pass, tally, history }: Session): string {
  const why = outcome?.why ?? history.at(-1)?.why;
  const state = `${outcome?.status ?? 'still open'} in pass ${pass}, with ${plural(tally.open, 'open finding')} (${tally.openMust} must)`;
  return why ? `${state}: ${why}` : state;
}

function episodeOf({ id, slug, session }: Audit): Remembered {
  const { subject, status, updatedAt } = session;
  return { id, source: 'local', slug, subject, status, at: updatedAt, summary: progressOf(session) };
}

/** One episode for each earlier audit of a like subject, the most alike first. Both lists come latest first. */
export function priorPondering(subject: string, local: Audit[], remembered: Remembered[]): Episode[] {
  const wanted = keywords(subject);
  const latest: Episode[] = [];
  const seen = new Set<string>();
  for (const { id, ...episode } of [...local.map(episodeOf), ...remembered]) {
    const name = episode.slug ?? episode.summary;
    if (!seen.has(id ?? name)) latest.push(episode);
    seen.add(name).add(id ?? name);
  }
  return latest
    .map((episode) => ({ episode, score: likeness(wanted, keywords(episode.subject ?? episode.summary)) }))
    .filter(({ score }) => score >= 0.5)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_EPISODES)
    .map(({ episode }) => episode);
}
