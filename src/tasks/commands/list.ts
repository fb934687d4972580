import type { Context } from '../../base/context.ts';
import { indent, table } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { brief, plural } from '../../base/text.ts';
import { RECOVERY_REFS } from '../../config/task-ownership.ts';
import { type Prospective, prospectsOf, queueOf, termsOf } from '../prospects.ts';
import { situate, trunkIfAny } from '../situation.ts';

interface Result extends Outcome {
  tasks: Prospective[];
  /** Newest first. */
  recovery: string[];
}

const SHOWN = 50;

/** What most needs doing among the tasks. */
export function nextFor(tasks: Prospective[]): string {
  const among = (...states: Prospective['state'][]): Prospective[] =>
    tasks.filter(({ state }) => states.includes(state));
  const ready = among('proved').filter(({ blocked }) => !blocked);
  const [first] = [
    ...among('landing'),
    ...queueOf(ready),
    ...ready,
    ...among('proved'),
    ...among('missing', 'merged', 'unfinished'),
  ];
  return first?.next ?? 'reins start --name NAME';
}

const landingNote = ({ queued, grant, authority, blocked }: Prospective): string =>
  [
    queued && (queued.stale ? 'stale in queue' : `queue ${queued.position}`),
    (grant || authority) && 'granted',
    blocked && (blocked.error === 'merge_conflict' ? 'conflicts' : 'fails merged'),
  ]
    .filter(Boolean)
    .join(', ');

export function taskTable(tasks: Prospective[], style: Style): string {
  const queue = queueOf(tasks);
  const shown = [...queue, ...tasks.filter((task) => !queue.includes(task))].slice(0, SHOWN);
  const columns: [string, (task: Prospective) => string][] = [
    ['Task', ({ id }) => id],
    ['State', ({ state }) => state],
    ['Landing', landingNote],
    ['Ahead', ({ ahead }) => `${ahead}`],
    ['Behind', ({ behind }) => `${behind}`],
    ['Worktree', ({ path }) => (path ? style.path(path) : '')],
    ['Title', ({ id, title }) => (title === id ? '' : brief(title, 40))],
  ];
  const used = columns.filter(([, cell]) => shown.some(cell));
  const [heading = '', ...lines] = table([
    used.map(([title]) => title),
    ...shown.map((task) => used.map(([, cell]) => cell(task))),
  ]);
  const cut = tasks.length > SHOWN ? [`… and ${tasks.length - SHOWN} more; --json lists them all.`] : [];
  return indent([style.dim(heading), ...lines, ...cut].join('\n'), 2);
}

export async function run(_: object, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { home, homeConfig, warnings } = situation;
  const trunk = trunkIfAny(situation, homeConfig.repository.trunk);
  const tasks = prospectsOf(situation, trunk && (await termsOf(situation, trunk)));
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
