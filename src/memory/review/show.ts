import type { Context } from '../../base/context.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { readMemory } from '../../notes/memory.ts';
import { findProposal, type Proposal } from '../../notes/proposals.ts';
import { card, mostQuotes } from '../describe.ts';

const QUOTES = 10;

interface Result extends Outcome {
  proposal: Proposal;
}

export async function run({ id }: { id: string }, context: Context): Promise<Result> {
  const { proposals, warnings } = await readMemory(context);
  const proposal = findProposal(proposals, id);
  return { proposal, warnings, next: proposal.status === 'pending' ? `reins review accept ${proposal.id}` : null };
}

export function render({ proposal }: Result, style: Style): string {
  const { id, kind, status, decision, targetPath } = proposal;
  return [
    `${style.cyan(id)}  ${kind}, ${status} ${style.dim(`(${decision?.note?.target ?? targetPath})`)}`,
    card(proposal, style, QUOTES),
    ...(mostQuotes(proposal) > QUOTES ? [style.dim('Add --json for all the evidence.')] : []),
  ].join('\n');
}
