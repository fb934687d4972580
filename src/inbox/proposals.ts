import type { Context } from '../base/context.ts';
import { projectAt } from '../git/project.ts';
import type { Rulebook } from '../instructions/rulebook.ts';
import { readMemory } from '../notes/memory.ts';
import { isShared } from '../notes/notes.ts';
import { ABSENT, isGuardOf, type Proposal, strongestFirst } from '../notes/proposals.ts';
import { describeRule } from '../rules/rule.ts';
import { type Origin, originOf, rulebookHere } from './origin.ts';

export type Waiting = Pick<Proposal, 'id' | 'kind' | 'body' | 'project' | 'prevalence' | 'rule'> & {
  /** A guard's rule in plain words. */
  description?: string;
  backtest?: { matches: number; sessions: number };
  /** What the person said, for a preference that is somebody's reading of it. */
  quote?: string;
};

const MOST_QUOTES = 20;

export interface Reviewed extends Proposal {
  /** How many quotes there are. `evidence` has the first few. */
  quotes: number;
  /** Where else than its own place it can be accepted. */
  scopes: ('global' | 'team')[];
  shared: boolean;
  /** The id of the preference that a guard enforces. */
  pairedWith?: string;
  /** For a guard: its rule in plain words, and what it came from. */
  description?: string;
  origin?: Origin;
}

function reviewedOf(proposal: Proposal, all: Proposal[], book: Rulebook): Reviewed {
  const { evidence, baseHash, replaces, project, targetPath, decision, rule } = proposal;
  const shared = isShared(decision?.note?.target ?? targetPath);
  const movable = baseHash === ABSENT && !replaces && !shared;
  const wider: Reviewed['scopes'] = project === null ? ['team'] : ['global', 'team'];
  return {
    ...proposal,
    evidence: evidence.slice(0, MOST_QUOTES),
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
  return { proposals: proposals.filter(({ body }) => body).map((one) => reviewedOf(one, proposals, book)), warnings };
}

export async function waitingProposals(context: Context): Promise<{ proposals: Waiting[]; warnings: string[] }> {
  const { proposals, warnings } = await proposalsHere(context);
  const waiting = proposals
    .filter(({ status }) => status === 'pending')
    .map(({ id, kind, body, project, prevalence, rule, backtest, source, evidence }): Waiting => {
      const tried = backtest && { matches: backtest.matches, sessions: backtest.sessions };
      const quote = kind === 'preference' && source !== 'dream' ? evidence[0]?.quote : undefined;
      const description = rule && describeRule(rule);
      return { id, kind, body, project, prevalence, rule, description, backtest: tried, quote };
    });
  return { proposals: waiting, warnings };
}
