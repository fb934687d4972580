import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { withMemory } from '../../records/memory.ts';
import { findProposal, type Proposal } from '../../records/proposals.ts';
import { rejecting } from './decide.ts';
import { chosen, nextInQueue, previewOf } from './queue.ts';

interface Result extends Outcome {
  rejected: string[];
}

export const rejectAll = (context: Context, proposals: Proposal[], reason: string | undefined): Promise<void> =>
  withMemory(context, (memory) => {
    const current = memory.proposals;
    memory.record(proposals.map(({ id }) => rejecting(findProposal(current, id), reason, context)));
  });

export async function run(input: { id: string[]; reason?: string; yes: boolean }, context: Context): Promise<Result> {
  const { proposals, warnings } = await chosen(context, input.id);
  const decision = {
    yes: input.yes,
    preview: previewOf(context, proposals),
    question: `Reject ${plural(proposals.length, 'proposal')}?`,
    next: `reins review show ${proposals[0]?.id}`,
  };
  if (!(await consent(context, decision))) return { rejected: [], warnings, next: null };
  await rejectAll(context, proposals, input.reason);
  return { rejected: proposals.map(({ id }) => id), warnings, next: await nextInQueue(context) };
}

export const render = ({ rejected }: Result): string =>
  rejected.map((id) => `Rejected ${id}. It will not be proposed again.`).join('\n') || 'Nothing changed.';
