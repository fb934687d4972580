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

/** A trial with its matches so far, by the stamps of the sessions. */
interface Book {
  trial: Trial;
  found: Record<string, Match[] | undefined>;
  isChanged: boolean;
}

const dueIn = ({ owner, stamp }: Family, books: Book[]): Book[] =>
  books.filter(({ trial, found }) => trial.sessions.has(owner) && !trial.fault && !found[stamp]);

function note(book: Book, { stamp }: Family, { matches = [], fault }: Partial<Trial> = {}): void {
  book.trial.fault = fault;
  if (fault) return;
  book.found[stamp] = matches;
  book.isChanged = true;
}

/** Gives the trial its matches, and keeps those of the sessions that still exist. */
function close(context: Context, { trial, found, isChanged }: Book, families: Family[]): void {
  const current = families.filter(({ stamp }) => found[stamp]);
  trial.matches = current.filter(({ owner }) => trial.sessions.has(owner)).flatMap(({ stamp }) => found[stamp] ?? []);
  if (isChanged || current.length < Object.keys(found).length)
    keepMatches(context, trial.rule, Object.fromEntries(current.map(({ stamp }) => [stamp, found[stamp] ?? []])));
}

/**
 * Fills in each trial's matches. The index holds no calls, so this reads the transcripts again, each once for all the
 * rules that have not met it. `all` is every session of the history.
 */
export async function replay(context: Context, all: Session[], trials: Trial[]): Promise<void> {
  if (!trials.length) return;
  const families = familiesIn(all);
  const books = trials.map(
    (trial): Book => ({ trial, found: keptMatches<Match>(context, trial.rule), isChanged: false }),
  );
  const unread = families.filter((family) => dueIn(family, books).length);
  const facts = new Map<string | null, ReturnType<typeof factsOf>>();
  for (const [index, family] of unread.entries()) {
    if (index % 25 === 24) context.progress(`Trying rules on history: ${index + 1} of ${unread.length} sessions`);
    const { root } = family.owner.project;
    if (!facts.has(root)) facts.set(root, factsOf(root, context.env));
    const due = dueIn(family, books);
    const rules = due.map(({ trial }) => trial.rule);
    const results = await (await import('./session-replay.ts')).replaySession(family, rules, context, facts.get(root));
    for (const [at, book] of due.entries()) note(book, family, results[at]);
  }
  context.progress('');
  for (const book of books) close(context, book, families);
}
