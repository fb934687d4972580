import type { Context } from '../base/context.ts';
import { projectAt } from '../git/project.ts';
import type { Rulebook } from '../instructions/rulebook.ts';
import { expiryOf } from '../memory/review/decide.ts';
import { readMemory } from '../notes/memory.ts';
import { isExpired, isShared, type Note, notesFor } from '../notes/notes.ts';
import {
  ABSENT,
  bestQuoteFirst,
  isGuardOf,
  type Proposal,
  quoteOf,
  stampOf,
  strongestFirst,
  wordingOf,
} from '../notes/proposals.ts';
import { describeRule } from '../rules/rule.ts';
import { type Origin, originOf, rulebookHere } from './origin.ts';

export type Waiting = Pick<Proposal, 'id' | 'kind' | 'body' | 'project' | 'prevalence' | 'rule'> & {
  /** A guard's rule in plain words. */
  description?: string;
  backtest?: { matches: number; sessions: number };
  /** What the person said, for a preference that is somebody's reading of it. */
  quote?: string;
  /** The words that any proposal rests on, unless its text already has them. */
  said?: string;
};

const MOST_QUOTES = 20;

/** Its `body` is the person's wording, if they gave one. */
export interface Reviewed extends Proposal, Pick<Waiting, 'said'> {
  seen: string;
  /** What has become of an accepted note that is no longer in force. */
  fate?: 'expired' | 'deleted' | 'replaced';
  /** The accepted expiry that retired it. */
  expiry?: { id: string; seen: string };
  /** How many quotes there are. `evidence` has the first few. */
  quotes: number;
  /** Where else than its own place it can be accepted. */
  scopes: ('global' | 'project' | 'team')[];
  shared: boolean;
  /** The id of the preference that a guard enforces. */
  pairedWith?: string;
  /** For a guard: its rule in plain words, and what it came from. */
  description?: string;
  origin?: Origin;
}

interface Surroundings {
  all: Proposal[];
  book: Rulebook;
  /** By target. */
  notes: Map<string, Note>;
  project: string;
  now: number;
}

function fateOf(proposal: Proposal, { all, notes, project, now }: Surroundings): Pick<Reviewed, 'fate' | 'expiry'> {
  const written = proposal.action !== 'expire' && proposal.decision?.note;
  // A global proposal may have been accepted for another project, whose notes are not in hand.
  if (!written || (written.project ?? project) !== project) return {};
  const expiry = expiryOf(proposal, all);
  if (expiry) return { fate: 'expired', expiry: { id: expiry.id, seen: stampOf(expiry) } };
  const note = notes.get(written.target);
  if (!note) return { fate: 'deleted' };
  if (isExpired(note, now)) return { fate: 'expired' };
  return (note.fields.proposal ?? proposal.id) === proposal.id ? {} : { fate: 'replaced' };
}

function reviewedOf(proposal: Proposal, surroundings: Surroundings): Reviewed {
  const { all, book } = surroundings;
  const { evidence, baseHash, replaces, project, targetPath, decision, rule } = proposal;
  const shared = isShared(decision?.note?.target ?? targetPath);
  const movable = baseHash === ABSENT && !replaces && !shared;
  const wider: Reviewed['scopes'] = project === null ? ['project', 'team'] : ['global', 'team'];
  return {
    ...proposal,
    ...fateOf(proposal, surroundings),
    body: wordingOf(proposal),
    said: quoteOf(proposal),
    seen: stampOf(proposal),
    evidence: bestQuoteFirst(proposal).slice(0, MOST_QUOTES),
    quotes: evidence.length,
    scopes: movable ? wider : [],
    shared,
    pairedWith: proposal.enforces && all.find((other) => isGuardOf(proposal, other))?.id,
    description: rule && describeRule(rule),
    origin: rule && originOf(proposal, book),
  };
}

/** This project's proposals and the global ones, in every state, strongest first. */
export async function proposalsHere(context: Context): Promise<{ proposals: Proposal[]; warnings: string[] }> {
  const { proposals, warnings } = await readMemory(context);
  const here = projectAt(context.cwd, context.env).name;
  const own = proposals.filter(({ project, status }) => status !== 'withdrawn' && (project ?? here) === here);
  return { proposals: own.sort(strongestFirst), warnings };
}

/** The proposals that the page shows. One whose words were forgotten has nothing left to show. */
export async function listProposals(context: Context): Promise<{ proposals: Reviewed[]; warnings: string[] }> {
  const { proposals, warnings } = await proposalsHere(context);
  const book = await rulebookHere(context);
  const project = projectAt(context.cwd, context.env);
  const notes = new Map(notesFor(context, project).map((note) => [note.target, note]));
  const surroundings = { all: proposals, book, notes, project: project.name, now: context.now() };
  return { proposals: proposals.filter(({ body }) => body).map((one) => reviewedOf(one, surroundings)), warnings };
}

export async function waitingProposals(context: Context): Promise<{ proposals: Waiting[]; warnings: string[] }> {
  const { proposals, warnings } = await proposalsHere(context);
  const waiting = proposals
    .filter(({ status }) => status === 'pending')
    .map((proposal): Waiting => {
      const { id, kind, project, prevalence, rule, backtest, source } = proposal;
      const tried = backtest && { matches: backtest.matches, sessions: backtest.sessions };
      const quote = kind === 'preference' && source !== 'dream' ? bestQuoteFirst(proposal)[0]?.quote : undefined;
      const description = rule && describeRule(rule);
      const words = { body: wordingOf(proposal), quote, said: quoteOf(proposal) };
      return { id, kind, project, prevalence, rule, description, backtest: tried, ...words };
    });
  return { proposals: waiting, warnings };
}
