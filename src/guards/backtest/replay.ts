import type { Context } from '../../base/context.ts';
import type { ReinsError } from '../../base/errors.ts';
import type { Session } from '../../history/session.ts';
import { ownersOf } from '../../history/window.ts';
import type { Rule } from '../../rules/rule.ts';
import { factsOf } from '../project-facts.ts';
import { keepMatches, keptMatches, stampOf } from './kept.ts';
import type { Match } from './session-replay.ts';

export type { Match };

/** A rule, and what replaying history has found for it. */
export interface Trial {
  rule: Rule;
  /** The sessions to try it on. Their subagents go with them. */
  sessions: Set<Session>;
  matches: Match[];
  /** Why it could not be tried to the end. */
  fault?: ReinsError;
}

interface Family {
  owner: Session;
  subagents: Session[];
  stamp: string;
}

function familiesIn(all: Session[]): Family[] {
  const ownerOf = ownersOf(all);
  const subagents = new Map<Session, Session[]>();
  for (const session of all) {
    const owner = ownerOf(session);
    if (owner && !subagents.has(owner)) subagents.set(owner, []);
    if (owner && session !== owner) subagents.get(owner)?.push(session);
  }
  return [...subagents].map(([owner, own]) => ({ owner, subagents: own, stamp: stampOf([owner, ...own]) }));
}

/**
 * Fills in each trial's matches. The index holds no calls, so this reads the transcripts again, each once for all the
 * rules that have not met it. `all` is every session of the history.
 */
export async function replay(context: Context, all: Session[], trials: Trial[]): Promise<void> {
  if (!trials.length) return;
  const families = familiesIn(all);
  const books = trials.map((trial) => ({ trial, found: keptMatches<Match>(context, trial.rule), isChanged: false }));
  const dueIn = ({ owner, stamp }: Family): typeof books =>
    books.filter(({ trial, found }) => trial.sessions.has(owner) && !trial.fault && !found[stamp]);
  const unread = families.filter((family) => dueIn(family).length);
  const facts = new Map<string | null, ReturnType<typeof factsOf>>();
  for (const [index, family] of unread.entries()) {
    if (index % 25 === 24) context.progress(`Trying rules on history: ${index + 1} of ${unread.length} sessions`);
    const { root } = family.owner.project;
    if (!facts.has(root)) facts.set(root, factsOf(root, context.env));
    const due = dueIn(family);
    const { replaySession } = await import('./session-replay.ts');
    const results = await replaySession(
      family,
      due.map(({ trial }) => trial.rule),
      context,
      facts.get(root),
    );
    for (const [at, book] of due.entries()) {
      const { matches = [], fault } = results[at] ?? {};
      if (fault) book.trial.fault = fault;
      else Object.assign(book, { isChanged: true }).found[family.stamp] = matches;
    }
  }
  context.progress('');
  for (const { trial, found, isChanged } of books) {
    const current = families.filter(({ stamp }) => found[stamp]);
    trial.matches = current.flatMap(({ owner, stamp }) => (trial.sessions.has(owner) && found[stamp]) || []);
    if (isChanged || current.length < Object.keys(found).length)
      keepMatches(context, trial.rule, Object.fromEntries(current.map(({ stamp }) => [stamp, found[stamp] ?? []])));
  }
}
