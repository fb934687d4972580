import { basename } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { brief, plural } from '../../base/text.ts';
import { projectAt } from '../../git/project.ts';
import { readMemory } from '../../notes/memory.ts';
import { allPrivateNotes } from '../../notes/notes.ts';
import type { Proposal } from '../../notes/proposals.ts';
import { guardId } from '../../rules/rule.ts';
import { type Guard, guardsIn, loadGuards } from '../load.ts';

const SHORTEST_PREFIX = 4;
const LIST = 'reins guard list';

const startsLike = (id: string, given: string): boolean => {
  const [whole = '', start = ''] = [id, given].map((text) => text.toLowerCase().replace(/^[a-z]-/, ''));
  return start.length >= SHORTEST_PREFIX && whole.startsWith(start);
};

/** The proposal of a guard that has this id, or whose guard would have it. */
export async function proposalNamed(context: Context, given: string): Promise<Proposal | undefined> {
  const { proposals } = await readMemory(context);
  return proposals.findLast(({ id, rule }) => rule && (startsLike(id, given) || startsLike(guardId(rule), given)));
}

/** Every note that holds the guard: here if it applies here, and else in any project. None if there is no such guard. */
export async function guardsNamed(context: Context, given: string): Promise<Guard[]> {
  const now = context.now();
  const proposal = await proposalNamed(context, given);
  const accepted = proposal?.status === 'accepted' && proposal.rule && guardId(proposal.rule);
  const isNamed = ({ id, path }: Guard): boolean =>
    startsLike(id, given) || id === accepted || [path, basename(path), basename(path, '.md')].includes(given);
  const here = loadGuards(context, projectAt(context.cwd, context.env), now).guards;
  const pool = here.some(isNamed) ? here : guardsIn(allPrivateNotes(context), now).guards;
  const ids = [...new Set(pool.filter(isNamed).map(({ id }) => id))];
  if (ids.length > 1)
    throw failed('ambiguous_guard', `"${given}" names ${plural(ids.length, 'guard')}: ${ids.join(', ')}.`, LIST);
  return pool.filter(({ id }) => id === ids[0]);
}

export const unknownGuard = (given: string): Error =>
  failed('unknown_guard', `No guard has the id "${brief(given, 60)}".`, LIST);
