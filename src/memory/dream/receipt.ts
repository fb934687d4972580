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

export function receiptLines({ staged, guards, merged, waiting, suppressed, earlier }: Receipt): string[] {
  const { rejected, known, overLimit } = suppressed;
  const reasons = [
    rejected && `${rejected} that you rejected`,
    known && `${known} already written down`,
    overLimit && `${overLimit} over --max-proposals`,
  ].filter(Boolean);
  const ofGuards = guards.length ? ` (${guards.length} for ${guards.length > 1 ? 'guards' : 'a guard'})` : '';
  const total = earlier.accepted + earlier.rejected + earlier.pending;
  return [
    `Staged ${plural(staged + guards.length, 'proposal')}${ofGuards}${waiting ? `; ${waiting} more found again and still waiting` : ''}. No note was changed.`,
    `Merged ${plural(merged, 'repeat')}. Suppressed ${rejected + known + overLimit}${reasons.length ? `: ${reasons.join(', ')}` : ''}.`,
    total
      ? `Of ${plural(total, 'earlier proposal')}, you accepted ${earlier.accepted} and rejected ${earlier.rejected}.`
      : 'There are no earlier proposals.',
  ];
}

export const stagedList = ({ proposals, guards }: Receipt, style: Style): string =>
  listing([...proposals, ...guards].sort(strongestFirst), style, SHOWN, '"reins review list" has them all.');

export const reviewCommand = (allProjects: boolean): string => `reins review${allProjects ? ' --all-projects' : ''}`;
