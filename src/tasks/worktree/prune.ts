import { lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed, isSystemError, messageOf, ReinsError, refused } from '../../base/errors.ts';
import type { Repository } from '../../git/repository.ts';
import { unfinishedOperation } from '../../git/status.ts';
import { checkoutsOf } from '../checkouts.ts';
import type { Trunk } from '../trunk.ts';
import { isOccupied, removeIfEmpty, removeTree } from './folders.ts';
import { ignoredChanges } from './ignored.ts';
import { keepFiles } from './keep.ts';
import { requireRemovable, uncommittedIn } from './obstacles.ts';
import {
  allPending,
  forgetRetired,
  ifIdle,
  type Retired,
  retiredPaths,
  saveParked,
  type Task,
  tasksOf,
} from './records.ts';
import { saveRecovery } from './recovery.ts';
import { removeTask, settle } from './remove.ts';
import { destroyResource, ledgerOf, ledgerPath } from './resources.ts';

const MOST_ENTRIES = 1000;
const PATHS_SHOWN = 12;

export interface Leftover {
  kind: 'interrupted' | 'merged' | 'contained' | 'vanished' | 'resource' | 'reappeared';
  task: string;
  path: string;
  /** What is to happen, for the person. */
  what: string;
}

interface Item extends Leftover {
  /** What the decision rests on. If that has changed by the time of removal, the item is left alone. */
  evidence: string;
  remove(): Promise<string[]>;
}

export interface Pruning {
  context: Context;
  home: Repository;
  trunk: Trunk;
  contained: boolean;
  /** The administrative directories of tasks with a landing to finish, which are for accept to remove. */
  landing: string[];
}

function ignoredText(ignored: string[]): string {
  if (!ignored.length) return '';
  const shown = ignored.length > PATHS_SHOWN ? [...ignored.slice(0, PATHS_SHOWN), '…'] : ignored;
  return `, keeping all but build output and dependencies of these ignored paths: ${shown.join(', ')}`;
}

function taskItem({ context, home, trunk, contained }: Pruning, task: Task, others: Task[]): Item | null {
  const { id, root, branch, present, gitDir } = task;
  const tip = home.commitOf(`refs/heads/${branch}`);
  const merged = tip !== null && home.contains(trunk.commit, tip);
  const item = (kind: Item['kind'], what: string, deleting: boolean): Item => ({
    kind,
    task: id,
    path: root,
    what,
    evidence: `${tip} ${what}`,
    async remove() {
      const detached = task.head ? null : home.ask([`--git-dir=${gitDir}`, 'rev-parse', '--verify', 'HEAD']);
      const saved = detached
        ? [`Its detached HEAD is saved in ${await saveRecovery(home, id, detached, context.now())}.`]
        : [];
      if (tip && !deleting) saveParked(home, task, context.now());
      return [...saved, ...(await removeTask(context, home, task, { deleteAt: deleting ? tip : null }))];
    },
  });
  if (!present) {
    if (isOccupied(root))
      throw refused(
        'broken_worktree',
        'Its folder is there, but Git does not know it as this worktree. Try "git worktree repair".',
      );
    requireRemovable(home, task);
    return item(
      'vanished',
      `its folder is gone: forget it${merged ? ', and delete its merged branch' : ', and keep its branch as a parked task'}. If you moved the folder, run "git worktree repair" in it instead`,
      merged,
    );
  }
  // A task with no commit yet is in the trunk too, but somebody has only just begun it.
  if (!task.ready || !tip || task.head !== branch || tip === task.from) return null;
  const holds = (other: Task): boolean => {
    const theirs = other.present && other.id !== id ? home.commitOf(`refs/heads/${other.branch}`) : null;
    return theirs !== null && theirs !== tip && home.contains(theirs, tip);
  };
  const holder = contained && !merged ? others.find(holds) : undefined;
  if (!merged && !holder) return null;
  const worktree = home.at(root);
  if (uncommittedIn(worktree).length || unfinishedOperation(worktree))
    throw refused('dirty_tree', 'It has uncommitted work.');
  requireRemovable(home, task);
  const keeping = ignoredText(ignoredChanges(worktree));
  if (holder)
    return item('contained', `${holder.id} holds its commits: park it, which removes the worktree${keeping}`, false);
  return item('merged', `merged into ${trunk.name}: remove the branch and the worktree${keeping}`, true);
}

/** Every entry with its size and time. It throws if the folder is more than what a late process might write. */
function inventory(path: string, found: string[] = []): string[] {
  const stats = lstatSync(path);
  if (path.endsWith('/.git')) throw refused('not_ours', 'It holds a Git repository.');
  if (found.push(`${path} ${stats.size} ${stats.mtimeMs}`) > MOST_ENTRIES + 1)
    throw refused('not_ours', `It holds more than ${MOST_ENTRIES} entries.`);
  if (stats.isDirectory()) for (const name of readdirSync(path).sort()) inventory(join(path, name), found);
  return found;
}

function reappearedItem({ context, home }: Pruning, { id, path }: Retired): Item {
  const entries = inventory(path);
  return {
    kind: 'reappeared',
    task: id,
    path,
    what: `written again after its worktree was removed: keep its files aside, and delete it (entries: ${entries.length - 1})`,
    evidence: entries.join('\n'),
    async remove() {
      const isFolder = lstatSync(path).isDirectory();
      const [root, names] = isFolder ? [path, readdirSync(path)] : [dirname(path), [basename(path)]];
      const warnings = keepFiles(home, id, root, names, context.now());
      removeTree(path);
      removeIfEmpty(dirname(path));
      forgetRetired(home, path);
      return warnings;
    },
  };
}

const isExpected = (error: unknown): boolean => error instanceof ReinsError || isSystemError(error);

/** With `only`, it looks at that task alone. */
function survey(pruning: Pruning, only?: string): { items: Item[]; spared: string[] } {
  const { context, home, landing } = pruning;
  const [pending, tasks, ledger, checkouts] = [allPending(home), tasksOf(home), ledgerOf(home), checkoutsOf(home)];
  const items: Item[] = [];
  const spared: string[] = [];
  const consider = (id: string, name: string, make: () => Item | null): void => {
    try {
      const item = (only ?? id) === id ? make() : null;
      if (item) items.push(item);
    } catch (error) {
      if (!isExpected(error)) throw error;
      spared.push(`${name} stays. ${messageOf(error)}`);
    }
  };
  const isPending = (id: string): boolean => pending.some((record) => record.id === id);
  const isLive = (id: string): boolean => isPending(id) || tasks.some((task) => task.id === id);

  for (const { id, path, doing, trash } of pending) {
    const what =
      doing === 'creating'
        ? 'it was never finished: take back what was made'
        : 'its removal was cut short: finish that';
    consider(id, path, () => ({
      kind: 'interrupted',
      task: id,
      path,
      what,
      evidence: trash,
      remove: async () => (await settle(context, home, id))?.warnings ?? [],
    }));
  }
  for (const task of tasks)
    if (!isPending(task.id) && !landing.includes(task.gitDir))
      consider(task.id, task.root, () => taskItem(pruning, task, tasks));
  for (const resource of ledger.filter(({ task }) => !isLive(task))) {
    const { task, name, handle, destroy, gc } = resource;
    consider(task, `The resource ${handle}`, () => {
      if (!gc)
        throw refused('kept', `It has gc = false. Run "${destroy}" yourself, and delete ${ledgerPath(home, resource)}`);
      if (ledger.some((other) => other.handle === handle && isLive(other.task)))
        throw refused('kept', 'Another task uses that name.');
      const remove = async (): Promise<string[]> => {
        const failure = await destroyResource(context, home, resource, null);
        if (failure) throw failed('resource_failed', failure);
        return [];
      };
      return {
        kind: 'resource',
        task,
        path: ledgerPath(home, resource),
        what: `its ${name} was left behind: ${destroy ? `run ${destroy}` : 'forget it'}`,
        evidence: `${destroy}`,
        remove,
      };
    });
  }
  for (const retired of retiredPaths(home, context.now())) {
    const { id, path } = retired;
    if (!isLive(id) && !checkouts.some(({ root }) => root === path))
      consider(id, path, () => (isOccupied(path) ? reappearedItem(pruning, retired) : null));
  }
  return { items, spared };
}

export interface PrunePlan {
  leftovers: Leftover[];
  /** Why others stay. */
  spared: string[];
  apply(): Promise<{ removed: Leftover[]; warnings: string[]; failures: string[] }>;
}

const publicPart = ({ kind, task, path, what }: Item): Leftover => ({ kind, task, path, what });

export async function planPrune(pruning: Pruning): Promise<PrunePlan> {
  const { home } = pruning;
  const { items: found, spared } = survey(pruning);
  const items: Item[] = [];
  // What another command is still working on has not been abandoned.
  for (const item of found)
    if (item.kind !== 'interrupted' || (await ifIdle(home, item.task, () => true))) items.push(item);
  const apply: PrunePlan['apply'] = async () => {
    const outcome = { removed: [] as Leftover[], warnings: [] as string[], failures: [] as string[] };
    for (const item of items) {
      const isSame = ({ kind, path, evidence }: Item): boolean =>
        kind === item.kind && path === item.path && evidence === item.evidence;
      try {
        const warnings = await ifIdle(home, item.task, () => survey(pruning, item.task).items.find(isSame)?.remove());
        if (warnings) outcome.removed.push(publicPart(item));
        outcome.warnings.push(...(warnings ?? [`${item.path} stays, because it has changed or is in use.`]));
      } catch (error) {
        if (!isExpected(error)) throw error;
        outcome.failures.push(messageOf(error));
      }
    }
    return outcome;
  };
  return { leftovers: items.map(publicPart), spared, apply };
}
