import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import { readMemory, withMemory } from '../../notes/memory.ts';
import { findProposal, type Proposal } from '../../notes/proposals.ts';
import { requireDecided, undo } from './decide.ts';
import { previewOf } from './queue.ts';

interface Result extends Outcome {
  id: string;
  /** The decision that was taken back. */
  undone: Proposal['status'] | null;
}

export const undoOne = (context: Context, id: string): Promise<void> =>
  withMemory(context, (memory) => undo(memory, findProposal(memory.proposals, id), context));

export async function run(input: { id: string; yes: boolean }, context: Context): Promise<Result> {
  const { proposals, warnings } = await readMemory(context);
  const proposal = findProposal(proposals, input.id);
  requireDecided(proposal);
  const { id, status } = proposal;
  const next = `reins review show ${id}`;
  const decision = {
    yes: input.yes,
    preview: previewOf(context, [proposal]),
    question: `Undo the decision on ${id}?`,
    next,
  };
  if (!(await consent(context, decision))) return { id, undone: null, warnings, next: null };
  await undoOne(context, id);
  return { id, undone: status, warnings, next };
}

export function render({ id, undone }: Result): string {
  if (!undone) return 'Nothing changed.';
  return `Proposal ${id} is no longer ${undone}.${undone === 'accepted' ? ' What it wrote is taken back.' : ''}`;
}
