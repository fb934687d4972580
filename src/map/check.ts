import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { plural } from '../base/text.ts';
import { openRepository, type Repository } from '../git/repository.ts';
import { noMap, openMap } from './pages.ts';
import type { Inspection } from './problems.ts';

const MOST_SHOWN = 40;

interface Result extends Outcome, Inspection {
  dir: string;
  /** Pages in underscore folders, and those that Git ignores. */
  unchecked: number;
}

async function check(context: Context, repository: Repository): Promise<Result> {
  const map = await openMap(repository);
  const { dir, names, warnings } = map;
  // A project without a map does not pay for the parser.
  const { pages, links, problems } = names.length
    ? await (await import('./problems.ts')).inspect(context, map)
    : { pages: 0, links: 0, problems: [] };
  if (!problems.length) return { dir, pages, links, problems, unchecked: names.length - pages, warnings, next: null };
  const lines = problems.slice(0, MOST_SHOWN).map(({ file, line, problem }) => `  ${file}:${line}: ${problem}`);
  if (problems.length > MOST_SHOWN)
    lines.push(`  ${problems.length - MOST_SHOWN} more are left out. --json lists all.`);
  throw failed(
    'bad_map',
    `The map has ${plural(problems.length, 'problem')}:\n${lines.join('\n')}`,
    'reins map check',
  ).with({ problems });
}

export async function requireSoundMap(context: Context, worktree: Repository): Promise<void> {
  await check(context, worktree);
}

export const run = (_: object, context: Context): Promise<Result> => check(context, openRepository(context));

export function render({ dir, pages, links, unchecked }: Result, { green }: Style): string {
  if (!pages && !unchecked) return noMap(dir);
  const rest = unchecked ? ` Not checked: ${plural(unchecked, 'page')} in _folders or ignored by Git.` : '';
  return `${green('The map is sound:')} ${plural(pages, 'page')}, ${plural(links, 'link')}.${rest}`;
}
