import type { Context } from '../../base/context.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import type { Proposal } from '../../notes/proposals.ts';
import { listing } from '../describe.ts';
import { reviewCommand } from '../dream/receipt.ts';
import { queueOf } from './queue.ts';

const SHOWN = 30;

interface Input {
  allProjects: boolean;
  status: 'pending' | 'accepted' | 'rejected';
  all: boolean;
}

interface Result extends Outcome {
  proposals: Proposal[];
  elsewhere: number;
}

export async function run({ allProjects, status }: Input, context: Context): Promise<Result> {
  const queue = await queueOf(context, allProjects, status);
  const [first] = queue.proposals;
  const wider = `reins review list --all-projects${status === 'pending' ? '' : ` --status ${status}`}`;
  if (!first) return { ...queue, next: queue.elsewhere ? wider : 'reins dream' };
  return {
    ...queue,
    next: status === 'pending' && context.terminal ? reviewCommand(allProjects) : `reins review show ${first.id}`,
  };
}

export function render({ proposals, elsewhere }: Result, style: Style, { status, all }: Input): string {
  const state = status === 'pending' ? 'waiting' : status;
  const count = proposals.length ? plural(proposals.length, 'proposal') : 'No proposals';
  const heading = `${count} ${state}${elsewhere ? `; other projects have ${elsewhere}` : ''}.`;
  return [heading, listing(proposals, style, all ? Infinity : SHOWN, 'Add --all to see them.')]
    .filter(Boolean)
    .join('\n\n');
}
