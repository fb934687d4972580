import { plural } from '../base/text.ts';
import type { Audit } from './store/audit.ts';
import type { Catalogue } from './store/catalogue.ts';
import { slugOf } from './store/create.ts';

const MOST_EPISODES = 5;
const FILLER = new Set('a all an and every for in its my of on or our the their these this to with your'.split(' '));

/** An earlier audit of a like subject. */
export interface Episode {
  source: 'local';
  slug: string;
  subject: string;
  status: string;
  at: string;
  summary: string;
}

const keywords = (subject: string): Set<string> =>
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

function episodeOf({ slug, session }: Audit): Episode {
  const { subject, status, updatedAt, outcome, pass, tally, history } = session;
  const why = outcome?.why ?? history.at(-1)?.why;
  const state = `${outcome?.status ?? 'still open'} in pass ${pass}, with ${plural(tally.open, 'open finding')} (${tally.openMust} must)`;
  return { source: 'local', slug, subject, status, at: updatedAt, summary: why ? `${state}: ${why}` : state };
}

/** This project's earlier audits of a like subject: the most alike first, and of those the latest. */
export function priorPondering(subject: string, catalogue: Catalogue): Episode[] {
  const wanted = keywords(subject);
  return catalogue
    .local()
    .map((audit) => ({ audit, score: likeness(wanted, keywords(audit.session.subject)) }))
    .filter(({ score }) => score >= 0.5)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_EPISODES)
    .map(({ audit }) => episodeOf(audit));
}
