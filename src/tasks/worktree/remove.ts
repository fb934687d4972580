import { randomBytes } from 'node:crypto';
import { existsSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { removeRecord } from '../../base/state-file.ts';
import type { Repository } from '../../git/repository.ts';
import { statusOf } from '../../git/status.ts';
import { checkoutsOf, holderOf, type Registered, registeredRoot } from '../checkouts.ts';
import { isOccupied, removeIfEmpty, removeTree } from './folders.ts';
import { keepIgnored } from './keep.ts';
import { requireNoGitLock, requireRemovable } from './obstacles.ts';
import {
  forgetParked,
  INTEGRATION,
  type Pending,
  pendingOf,
  pendingPath,
  saveParked,
  savePending,
  saveRetired,
  type Task,
  taskCalled,
  withRegistrations,
} from './records.ts';
import { saveRecovery, saveReflog, snapshot } from './recovery.ts';
import { destroyResourcesOf } from './resources.ts';

// Every function here needs the task's lock. `home` is the main checkout, which outlives the worktree.

export const trashFor = (path: string): string =>
  join(dirname(path), `.${basename(path)}.removing-${randomBytes(4).toString('hex')}`);

const registrationOf = (home: Repository, path: string): Registered | undefined =>
  checkoutsOf(home).find(({ root, gitDir }) => root === path && gitDir !== home.commonDir);

/** Deletes a branch only if it is still at `tip` and nobody has it checked out. Returns warnings. */
export function deleteBranch(home: Repository, branch: string, tip: string): string[] {
  const present = home.commitOf(`refs/heads/${branch}`);
  if (present && present !== tip) return [`The branch ${branch} stays, because it has newer commits.`];
  if (present && holderOf(home, branch)) return [`The branch ${branch} stays, because it is checked out elsewhere.`];
  // Even with nothing to delete, this names a lock that an earlier attempt left.
  home.updateRefs('reins: remove a task', [
    present ? `delete refs/heads/${branch} ${tip}` : `verify refs/heads/${branch}`,
  ]);
  if (home.ask(['config', '--local', '--name-only', '--list'])?.includes(`\nbranch.${branch}.`))
    home.attempt(['config', '--local', '--remove-section', `branch.${branch}`]);
  return [];
}

/**
 * Takes a worktree away, and can be run again after a kill at any point. The folder and its registration are each
 * moved aside in one step, so that neither is ever seen half deleted.
 */
async function discard(context: Context, home: Repository, pending: Pending): Promise<string[]> {
  const { id, path, trash, branch, tip, doing } = pending;
  const registrations = join(home.commonDir, 'worktrees');
  const oldRegistration = pendingPath(home, id).replace(/json$/, 'removing');
  context.progress(`Removing ${id}`);
  await withRegistrations(home, () => {
    const registered = registrationOf(home, path);
    // Git makes the registration before it writes which folder that is for.
    const unnamed = join(registrations, basename(path));
    const gitDir =
      registered?.gitDir ?? (doing === 'creating' && existsSync(unnamed) && !registeredRoot(unnamed) ? unnamed : null);
    const isOurs =
      registered && (registered.present || (doing === 'creating' && existsSync(join(registered.gitDir, 'locked'))));
    if (isOurs && isOccupied(path)) renameSync(path, trash);
    if (gitDir) renameSync(gitDir, oldRegistration);
    for (const folder of [path, registrations]) removeIfEmpty(folder);
  });
  for (const folder of [trash, oldRegistration]) removeTree(folder);
  await withRegistrations(home, () => removeIfEmpty(dirname(path)));
  const warnings = branch ? deleteBranch(home, branch, tip) : [];
  if (branch && doing === 'removing') forgetParked(home, id);
  if (doing === 'removing') saveRetired(home, pending, context.now());
  removeRecord(pendingPath(home, id));
  return isOccupied(path) ? [...warnings, `Something else is at ${path} now, and was left alone.`] : warnings;
}

interface Removal {
  /** The commit of the task's branch, if that is to be deleted too. */
  deleteAt: string | null;
  /** Go on if a resource cannot be destroyed. */
  force?: boolean;
  landed?: string;
}

/** Removes a task's resources and worktree. The caller has made sure that its work is safe. Returns warnings. */
export async function removeTask(
  context: Context,
  home: Repository,
  task: Task,
  { deleteAt, force, landed }: Removal,
): Promise<string[]> {
  const { id, root, port, present } = task;
  requireRemovable(home, task);
  const look = (): string => (present ? JSON.stringify(statusOf(home.at(root))) : '');
  const before = look();
  const warnings = await destroyResourcesOf(context, home, id, present ? root : null);
  if (warnings.length && !force)
    throw failed(
      'resource_failed',
      `${warnings.join('\n\n')}\n\nThe worktree stays, so that this can be tried again. "reins worktree drop --force" goes on regardless.`,
    );
  if (look() !== before) {
    const worktree = home.at(root);
    const ref = await saveRecovery(home, id, snapshot(worktree, worktree.run(['rev-parse', 'HEAD'])), context.now());
    warnings.push(`Files changed while the resources were being destroyed. They are saved in ${ref}.`);
  }
  if (present) warnings.push(...keepIgnored(home.at(root), id, context.now()));
  warnings.push(...(await saveReflog(home, id, task.gitDir, context.now())));
  const pending: Pending = {
    doing: 'removing',
    id,
    path: root,
    port,
    branch: deleteAt && task.branch,
    tip: deleteAt ?? task.from,
    landed: landed ?? null,
    trash: trashFor(root),
  };
  savePending(home, pending);
  return [...warnings, ...(await discard(context, home, pending))];
}

/** Takes back what a start made. If it was `abandoned`, somebody may have worked there since. Returns warnings. */
export async function undoCreation(
  context: Context,
  home: Repository,
  pending: Pending,
  abandoned: boolean,
): Promise<string[]> {
  const { id, path, branch, tip } = pending;
  const registered = registrationOf(home, path);
  if (registered) requireNoGitLock(registered.gitDir);
  const usable = registered?.present && existsSync(join(registered.gitDir, 'index')) ? home.at(path) : null;
  const task = taskCalled(home, id);
  const warnings: string[] = [];
  if (usable && abandoned && !id.startsWith(INTEGRATION)) {
    if (task) requireRemovable(home, task);
    const saved = snapshot(usable, usable.run(['rev-parse', 'HEAD']));
    if (saved !== home.commitOf(`refs/heads/${task?.branch ?? branch}`))
      warnings.push(
        `What was in the unfinished worktree is saved in ${await saveRecovery(home, id, saved, context.now())}.`,
      );
    warnings.push(...keepIgnored(usable, id, context.now()));
    warnings.push(...(await saveReflog(home, id, usable.gitDir, context.now())));
  }
  warnings.push(...(await destroyResourcesOf(context, home, id, usable && path)));
  // Commits on the branch make it a parked task, which the next start takes up.
  if (branch && (home.commitOf(`refs/heads/${branch}`) ?? tip) !== tip)
    saveParked(home, task ?? { id, title: id, brief: null, branch, from: tip }, context.now());
  return [...warnings, ...(await discard(context, home, pending))];
}

/** Completes or takes back what a killed command was doing to this task. Null if there is nothing of the kind. */
export async function settle(
  context: Context,
  home: Repository,
  id: string,
): Promise<{ pending: Pending; warnings: string[] } | null> {
  const pending = pendingOf(home, id);
  if (!pending) return null;
  const isWhole =
    pending.doing === 'creating' ? taskCalled(home, id)?.ready : registrationOf(home, pending.path)?.present;
  // A removal that had not moved the folder is decided afresh, since there may be new work in it.
  if (isWhole) removeRecord(pendingPath(home, id));
  const finish = (): Promise<string[]> =>
    pending.doing === 'creating' ? undoCreation(context, home, pending, true) : discard(context, home, pending);
  return { pending, warnings: isWhole ? [] : await finish() };
}
