import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { readMemory, withMemory } from '../../notes/memory.ts';
import { findProposal, type Proposal, requireAsSeen, stampOf, wordingOf } from '../../notes/proposals.ts';
import { fitted } from '../describe.ts';
import { type Aftermath, aftermathOf } from './aftermath.ts';
import { requireDecided, undo } from './decide.ts';
import { previewOf } from './queue.ts';

interface Result extends Outcome, Pick<Proposal, 'action'>, Pick<Aftermath, 'remarks'> {
  id: string;
  /** The decision that was taken back. */
  undone: Proposal['status'] | null;
}

/** Takes back the decision that `seen` has, and no later one. Returns the proposal as it then is. */
export async function undoOne(context: Context, seen: Proposal): Promise<{ proposal: Proposal } & Aftermath> {
  const proposal = await withMemory(context, (memory) => {
    const current = findProposal(memory.proposals, seen.id);
    requireAsSeen(current, stampOf(seen));
    undo(memory, current, context);
    return findProposal(memory.proposals, seen.id);
  });
  const note = seen.decision?.note;
  const removed = seen.action === 'expire' ? undefined : wordingOf(seen);
  return { proposal, ...(await aftermathOf(context, note ? [{ note, removed }] : [])) };
}

export async function run(input: { id: string; yes: boolean }, context: Context): Promise<Result> {
  const { proposals, warnings } = await readMemory(context);
  const proposal = findProposal(proposals, input.id);
  requireDecided(proposal);
  const { id, status, action } = proposal;
  const next = `reins review show ${id}`;
  const decision = {
    yes: input.yes,
    preview: previewOf(context, [proposal]),
    question: `Undo the decision on ${id}?`,
    next,
  };
  if (!(await consent(context, decision))) return { id, undone: null, action, remarks: [], warnings, next: null };
  const after = await undoOne(context, proposal);
  const toLook = after.proposal.status === 'pending' ? next : 'reins memory list';
  return { id, undone: status, action, remarks: after.remarks, warnings, next: after.next ?? toLook };
}

export function render({ id, undone, action, remarks }: Result, { width }: Style): string {
  if (!undone) return 'Nothing changed.';
  const effect = action === 'expire' ? ' Its note is back.' : ' What it wrote is taken back.';
  const said = `Proposal ${id} is no longer ${undone}.${undone === 'accepted' ? effect : ''}`;
  return fitted([said, ...remarks].join('\n'), width);
}
