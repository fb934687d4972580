import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { withMemory } from '../../notes/memory.ts';
import { findProposal, type Proposal, requireAsSeen, stampOf } from '../../notes/proposals.ts';
import { rejecting, shelving } from './decide.ts';
import { chosen, nextInQueue, previewOf } from './queue.ts';

interface Result extends Outcome {
  rejected: string[];
  /** The guards that were drawn from them. */
  withdrawn: string[];
}

/** Returns the ids of the guards that leave the queue with them. */
export const rejectAll = (context: Context, proposals: Proposal[], reason: string | undefined): Promise<string[]> =>
  withMemory(context, (memory) => {
    const current = memory.proposals;
    const rejected = proposals.map((seen) => {
      const proposal = findProposal(current, seen.id);
      const record = rejecting(proposal, reason, context);
      requireAsSeen(proposal, stampOf(seen));
      return record;
    });
    const shelved = shelving(current, rejected);
    memory.record([...rejected, ...shelved]);
    return shelved.map(({ id }) => id);
  });

export async function run(input: { id: string[]; reason?: string; yes: boolean }, context: Context): Promise<Result> {
  const { proposals, warnings } = await chosen(context, input.id);
  const decision = {
    yes: input.yes,
    preview: previewOf(context, proposals),
    question: `Reject ${plural(proposals.length, 'proposal')}?`,
    next: `reins review show ${proposals[0]?.id}`,
  };
  if (!(await consent(context, decision))) return { rejected: [], withdrawn: [], warnings, next: null };
  const withdrawn = await rejectAll(context, proposals, input.reason);
  return { rejected: proposals.map(({ id }) => id), withdrawn, warnings, next: await nextInQueue(context) };
}

export const withdrawnLine = (id: string): string =>
  `Its guard is withdrawn too. For the guard alone: reins review accept ${id}`;

export const render = ({ rejected, withdrawn }: Result): string =>
  [...rejected.map((id) => `Rejected ${id}. It will not be proposed again.`), ...withdrawn.map(withdrawnLine)].join(
    '\n',
  ) || 'Nothing changed.';
