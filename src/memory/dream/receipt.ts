import type { Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { type Proposal, strongestFirst } from '../../notes/proposals.ts';
import type { Staged } from '../../notes/staging.ts';
import { listing } from '../describe.ts';

const SHOWN = 10;

/** What a run did with its claims, and whether earlier runs were of any use. */
export interface Receipt {
  /** The proposals of notes that this run added. The counts of this run are of these. */
  proposals: Proposal[];
  /** Those of guards, and of the expiry of guards that later words go against. */
  guards: Proposal[];
  staged: number;
  /** Repeats and rewordings that became evidence for another sighting's proposal. */
  merged: number;
  suppressed: Staged['suppressed'];
  /** Found again, and already in the queue. */
  waiting: number;
  earlier: { accepted: number; rejected: number; pending: number };
}

export function receiptOf(outcome: Staged, project: string | null, guards: Proposal[]): Receipt {
  const { staged, waiting, suppressed, earlier, merged } = outcome;
  const inScope = earlier.filter((proposal) => project === null || [null, project].includes(proposal.project));
  const count = (status: Proposal['status']): number => inScope.filter((one) => one.status === status).length;
  return {
    proposals: staged,
    guards,
    staged: staged.length,
    merged,
    suppressed,
    waiting: waiting.length,
    earlier: { accepted: count('accepted'), rejected: count('rejected'), pending: count('pending') },
  };
}

export function receiptLines({ staged, guards, waiting, suppressed, earlier }: Receipt): string[] {
  const { rejected, known, overLimit } = suppressed;
  const leftOut = [
    known && `${known} that ${known > 1 ? 'are' : 'is'} already written down`,
    rejected && `${rejected} that you rejected before`,
    overLimit && `${overLimit} over --max-proposals`,
  ].filter(Boolean);
  const total = staged + guards.length;
  const ofGuards = guards.length ? ` (${guards.length} for ${guards.length > 1 ? 'guards' : 'a guard'})` : '';
  const found = total
    ? `Staged ${plural(total, 'proposal')}${ofGuards}. No note was changed.`
    : 'Found nothing new to propose.';
  const decided = earlier.accepted + earlier.rejected;
  return [
    `${found}${waiting ? ` ${waiting} from before ${waiting > 1 ? 'are' : 'is'} still waiting.` : ''}`,
    ...(leftOut.length ? [`Left out ${leftOut.join(', and ')}.`] : []),
    ...(decided
      ? [`So far you have accepted ${plural(earlier.accepted, 'proposal')} and rejected ${earlier.rejected}.`]
      : []),
  ];
}

export const stagedList = ({ proposals, guards }: Receipt, style: Style): string =>
  listing([...proposals, ...guards].sort(strongestFirst), style, SHOWN, '"reins review list" has them all.');

export const reviewCommand = (allProjects: boolean): string => `reins review${allProjects ? ' --all-projects' : ''}`;
