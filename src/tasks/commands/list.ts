import type { Context } from '../../base/context.ts';
import { indent, table } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { RECOVERY_REFS } from '../../base/task-ownership.ts';
import { brief, plural } from '../../base/text.ts';
import { situate, trunkIfAny } from '../situation.ts';
import { type Listed, listTasks } from '../standing.ts';

interface Result extends Outcome {
  tasks: Listed[];
  /** Newest first. */
  recovery: string[];
}

const SHOWN = 50;

/** What most needs doing among the tasks. */
export function nextFor(tasks: Listed[]): string {
  const first = (...states: Listed['state'][]): string | undefined =>
    tasks.find(({ state }) => states.includes(state))?.id;
  const landable = first('landing') ?? first('proved');
  if (landable) return `reins accept ${landable}`;
  return first('missing', 'merged', 'unfinished') ? 'reins worktree prune' : 'reins start --name NAME';
}

export function taskTable(tasks: Listed[], style: Style): string {
  const rows = tasks
    .slice(0, SHOWN)
    .map(({ id, state, ahead, behind, title, path }) => [
      id,
      state,
      `${ahead}`,
      `${behind}`,
      path ? style.path(path) : '',
      title === id ? '' : brief(title, 40),
    ]);
  const [heading = '', ...lines] = table([
    ['Task', 'State', 'Ahead', 'Behind', 'Worktree', rows.some((row) => row[5]) ? 'Title' : ''],
    ...rows,
  ]);
  const cut = tasks.length > SHOWN ? [`… and ${tasks.length - SHOWN} more; --json lists them all.`] : [];
  return indent([style.dim(heading), ...lines, ...cut].join('\n'), 2);
}

export async function run(_: object, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { home, homeConfig, warnings } = situation;
  const tasks = listTasks(home, trunkIfAny(situation, homeConfig.repository.trunk));
  const recovery = home
    .run(['for-each-ref', '--sort=-refname', '--format=%(refname)', RECOVERY_REFS])
    .split('\n')
    .filter(Boolean);
  return { tasks, recovery, warnings, next: nextFor(tasks) };
}

export const render = ({ tasks, recovery }: Result, style: Style): string =>
  [
    tasks.length ? taskTable(tasks, style) : 'There are no tasks.',
    ...(recovery.length
      ? [`Dropped work is kept in ${plural(recovery.length, 'ref')}: git for-each-ref ${RECOVERY_REFS}`]
      : []),
  ].join('\n\n');
