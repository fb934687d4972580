import type { Context } from '../../base/context.ts';
import { tilde } from '../../base/locations.ts';
import type { Style } from '../../base/operation.ts';
import { projectAt } from '../../git/project.ts';
import { readMemory } from '../../notes/memory.ts';
import { findProposal, type Proposal, strongestFirst } from '../../notes/proposals.ts';
import { card, listing } from '../describe.ts';
import { requirePending } from './decide.ts';

export const QUOTES_SHOWN = 3;

interface Queue {
  proposals: Proposal[];
  /** How many more have this status in other projects. */
  elsewhere: number;
  warnings: string[];
}

/** This project's proposals and the global ones, strongest first. */
export async function queueOf(
  context: Context,
  allProjects: boolean,
  status: Proposal['status'] = 'pending',
): Promise<Queue> {
  const { proposals: all, warnings } = await readMemory(context);
  const here = projectAt(context.cwd, context.env).name;
  const having = all.filter((proposal) => proposal.status === status);
  const proposals = having.filter(({ project }) => allProjects || project === null || project === here);
  return { proposals: proposals.sort(strongestFirst), elsewhere: having.length - proposals.length, warnings };
}

export const nextInQueue = async (context: Context): Promise<string> =>
  (await queueOf(context, false)).proposals.length ? 'reins review list' : 'reins memory list';

/** The waiting proposals that these ids name, each once. */
export async function chosen(context: Context, ids: string[]): Promise<Omit<Queue, 'elsewhere'>> {
  const { proposals: all, warnings } = await readMemory(context);
  const proposals = [...new Set(ids.map((id) => findProposal(all, id)))];
  for (const proposal of proposals) requirePending(proposal);
  return { proposals, warnings };
}

export const terminalStyle = ({ terminal, home }: Context): Pick<Style, 'path' | 'width'> => ({
  width: terminal?.width ?? 100,
  path: (path) => tilde(path, home),
});

export const previewOf = (context: Context, proposals: Proposal[]): string =>
  proposals.map((one) => `${one.id}  ${one.kind}\n${card(one, terminalStyle(context), QUOTES_SHOWN)}`).join('\n\n');

const UNPAINTED = { bold: String, dim: String, red: String, yellow: String, green: String, cyan: String };

/** A few lines for each, for a decision on a whole list. */
export const overviewOf = (context: Context, proposals: Proposal[]): string =>
  listing(proposals, { ...UNPAINTED, ...terminalStyle(context) }, Infinity, '');
