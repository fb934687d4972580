import { existsSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed, messageOf, ReinsError, refused } from '../../base/errors.ts';
import { removeRecord } from '../../base/state-file.ts';
import { CRYPT_KEYS } from '../../config/task-ownership.ts';
import { realPath } from '../../git/git.ts';
import { isWithin } from '../../git/project.ts';
import type { Repository } from '../../git/repository.ts';
import { checkoutsOf } from '../checkouts.ts';
import type { TaskConfig } from '../config.ts';
import { cloneName, folderName } from './clone-name.ts';
import { isOccupied } from './folders.ts';
import { freePort, type Identity } from './identity.ts';
import { saveBaseline } from './ignored.ts';
import {
  allPending,
  forgetParked,
  forgetRetired,
  INTEGRATION,
  ifIdle,
  type Metadata,
  markReady,
  type Pending,
  pendingPath,
  saveMetadata,
  savePending,
  tasksOf,
  withRegistrations,
  withTask,
} from './records.ts';
import { settle, trashFor, undoCreation } from './remove.ts';
import { ledgerOf, ledgerPath } from './resources.ts';

const NO_SUBMODULES = ['-c', 'submodule.recurse=false'];

/** The path as Git will record it, though it may not exist yet. */
const resolved = (path: string): string =>
  existsSync(path) ? realPath(path) : join(resolved(dirname(path)), basename(path));

/** The folder of the tasks' worktrees. */
function worktreeRoot(home: Repository, config: TaskConfig, userHome: string): string {
  const { root } = config.worktree;
  if (root)
    return resolved(
      resolve(
        home.root,
        root.replace(/^~(?=\/|$)/, () => userHome),
      ),
    );
  // Beside a submodule is still inside its superproject, where the worktrees would be untracked files.
  const outer = home.ask(['rev-parse', '--show-superproject-working-tree']);
  const beside = outer ? `${outer}-${folderName(home)}` : join(dirname(home.root), folderName(home));
  return resolved(`${beside}.worktrees`);
}

function requireFree(home: Repository, id: string, path: string): void {
  const registered = checkoutsOf(home).some(({ root }) => root === path);
  if (registered || isOccupied(path))
    throw refused(
      'name_taken',
      `${path} ${registered ? "is on Git's list of worktrees" : 'exists'} already. Choose another name, or clear it away.`,
      'reins worktree prune',
    );
  const left = ledgerOf(home).find(({ task, created }) => task === id && created);
  if (left)
    throw refused(
      'name_taken',
      `An earlier task called ${id} left its resource ${left.name} behind (${ledgerPath(home, left)}).`,
      'reins worktree prune',
    );
  if (/[\r\n]/.test(path))
    throw failed('bad_config', 'Git cannot keep a worktree in a folder whose path has a line break.');
  if (
    isWithin(path, home.root) &&
    home.root !== home.commonDir &&
    !home.attempt(['check-ignore', '--quiet', '--', `${path}/`]).ok
  )
    throw refused(
      'root_not_ignored',
      `${dirname(path)} is inside the repository, and Git does not ignore it. Add it to .gitignore, or choose another root under [worktree].`,
    );
}

/** Records the intention, with a port, before anything is made. */
function claim(
  context: Context,
  home: Repository,
  config: TaskConfig,
  project: string,
  intention: Pick<Pending, 'id' | 'branch' | 'tip'>,
): Promise<Pending> {
  return withRegistrations(home, async () => {
    const path = join(worktreeRoot(home, config, context.home), intention.id);
    requireFree(home, intention.id, path);
    const held = [...allPending(home), ...tasksOf(home)].map(({ port }) => port);
    const reserved = ledgerOf(home).map(({ values }) => Number(values.REINS_WORKTREE_PORT));
    const port = await freePort(project, intention.id, new Set([...held, ...reserved]));
    const pending: Pending = { ...intention, doing: 'creating', path, port, landed: null, trash: trashFor(path) };
    savePending(home, pending);
    return pending;
  });
}

async function checkOut(
  context: Context,
  home: Repository,
  { path, id }: Pending,
  what: string[],
): Promise<Repository> {
  context.progress(`Checking out ${id}`);
  // git-crypt looks for its keys in each worktree's own Git directory, and without them the checkout fails.
  const keys = [home.gitDir, home.commonDir].map((folder) => join(folder, CRYPT_KEYS)).find(existsSync);
  const add = ['worktree', 'add', '--quiet', ...(keys ? ['--no-checkout'] : []), path, ...what];
  await withRegistrations(home, () => home.run([...NO_SUBMODULES, ...add]));
  const worktree = home.at(path);
  if (keys) {
    symlinkSync(realPath(keys), join(worktree.gitDir, CRYPT_KEYS));
    worktree.run([...NO_SUBMODULES, 'checkout', '--quiet', '--force']);
  }
  return worktree;
}

/** Undoes a creation that failed, and says so in its error. */
async function failing(context: Context, home: Repository, pending: Pending, error: unknown): Promise<never> {
  const outcome = await undoCreation(context, home, pending, false).then(
    (warnings) => [...warnings, 'What was made for the task has been removed.'],
    (second) => (messageOf(second) === messageOf(error) ? [] : [`Cleaning up failed too: ${messageOf(second)}`]),
  );
  if (error instanceof ReinsError) error.message = [error.message, ...outcome].join('\n\n');
  throw error;
}

export type SetUp<T> = (worktree: Repository, identity: Identity) => Promise<T>;

export interface Order extends Pick<Metadata, 'id' | 'title' | 'brief' | 'branch' | 'from'> {
  /** The commit to check out. */
  tip: string;
  /** The branch is there already, from a parked task. */
  resumed: boolean;
}

/** Makes a task's branch and worktree. It needs the task's lock. `config` is the main checkout's. */
export async function createTask<T>(
  context: Context,
  home: Repository,
  config: TaskConfig,
  order: Order,
  setUp: SetUp<T>,
): Promise<T> {
  const { tip, resumed, ...wording } = order;
  const { id, branch } = order;
  const project = await cloneName(context, home, config);
  const pending = await claim(context, home, config, project, { id, branch: resumed ? null : branch, tip });
  let result: T;
  try {
    if (!resumed) home.updateRefs('reins: start a task', [`create refs/heads/${branch} ${tip}`]);
  } catch (error) {
    // If the branch is there now, somebody else made it.
    return failing(context, home, { ...pending, branch: null }, error);
  }
  try {
    const worktree = await checkOut(context, home, pending, [branch]);
    const identity = { id, project, port: pending.port };
    saveMetadata(worktree, { ...wording, ...identity, started: new Date(context.now()).toISOString() });
    result = await setUp(worktree, identity);
    saveBaseline(worktree);
    forgetRetired(home, pending.path);
    markReady(worktree, id);
  } catch (error) {
    return failing(context, home, pending, error);
  }
  forgetParked(home, id);
  removeRecord(pendingPath(home, id));
  return result;
}

const stays = (path: string, error: unknown): string[] => [
  `The integration worktree ${path} stays until "reins worktree prune". ${messageOf(error)}`,
];

/** Removes the integration worktrees of landings that were killed. Returns warnings. */
export async function clearIntegrations(context: Context, home: Repository): Promise<string[]> {
  const warnings: string[] = [];
  for (const { id, path } of allPending(home).filter((pending) => pending.id.startsWith(INTEGRATION))) {
    const clear = async (): Promise<string[]> => (await settle(context, home, id))?.warnings ?? [];
    warnings.push(...((await ifIdle(home, id, clear).catch((error) => stays(path, error))) ?? []));
  }
  return warnings;
}

/** Lends `work` a detached worktree at `tip`, and removes it afterwards. What could not be removed goes to `warnings`. */
export function withIntegration<T>(
  context: Context,
  home: Repository,
  config: TaskConfig,
  order: { name: string; tip: string; warnings: string[] },
  work: SetUp<T>,
): Promise<T> {
  const { tip, warnings } = order;
  const id = INTEGRATION + order.name;
  return withTask(context, home, id, async () => {
    warnings.push(...((await settle(context, home, id))?.warnings ?? []));
    const project = await cloneName(context, home, config);
    const pending = await claim(context, home, config, project, { id, branch: null, tip });
    try {
      return await work(await checkOut(context, home, pending, ['--detach', tip]), {
        id,
        project,
        port: pending.port,
      });
    } finally {
      warnings.push(
        ...(await undoCreation(context, home, pending, false).catch((error) => stays(pending.path, error))),
      );
    }
  });
}
