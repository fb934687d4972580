import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { checkoutsOf } from '../base/checkouts.ts';
import { refused } from '../base/errors.ts';
import { listFolder, readOptional } from '../base/files.ts';
import { findCheckout } from '../base/git.ts';
import { hiddenEdits, pathLines, statusOf, uncommitted } from '../base/git-status.ts';
import { isWithin } from '../base/project.ts';
import { lockLeft, Repository } from '../base/repository.ts';
import { submodulePaths } from './provision.ts';
import type { Task } from './records.ts';

// What would be lost with a worktree.

export const uncommittedIn = (worktree: Repository): string[] => [
  ...uncommitted(statusOf(worktree)),
  ...hiddenEdits(worktree),
];

export function requireNoGitLock(gitDir: string): void {
  const lock = listFolder(gitDir).find(({ name }) => name.endsWith('.lock'));
  if (lock) throw lockLeft(join(gitDir, lock.name));
}

export function requireUnlocked({ root, gitDir }: Task): void {
  const reason = readOptional(join(gitDir, 'locked'))?.trim();
  if (reason !== undefined)
    throw refused(
      'worktree_locked',
      `${root} is locked${reason ? ` (${reason})` : ''}. "git worktree unlock" releases it.`,
    );
}

/** The repositories of a worktree's submodules are inside its administrative directory. */
function modulesIn(folder: string): string[] {
  if (existsSync(join(folder, 'HEAD'))) return [folder, ...modulesIn(join(folder, 'modules'))];
  return listFolder(folder).flatMap((entry) => (entry.isDirectory() ? modulesIn(join(folder, entry.name)) : []));
}

function nestedWork(worktree: Repository): string[] {
  const untracked = worktree
    .list(['ls-files', '-z', '--others', '--exclude-standard'])
    .filter((path) => path.endsWith('/'));
  const submodules = submodulePaths(worktree).flatMap((path) => {
    const checkout = findCheckout(join(worktree.root, path));
    if (!checkout || checkout.root === worktree.root) return [];
    const inner = new Repository(checkout, worktree.env);
    return uncommittedIn(inner).length || hasOwnCommits(worktree, inner.gitDir) ? path : [];
  });
  return [...untracked, ...submodules];
}

const hasOwnCommits = (repository: Repository, gitDir: string): boolean =>
  repository.ask([
    `--git-dir=${gitDir}`,
    `--work-tree=${gitDir}`,
    'rev-list',
    '-1',
    '--all',
    '--not',
    '--remotes',
    '--tags',
  ]) !== '';

/** What even `--force` does not override, because no recovery ref could hold it. */
export function requireRemovable(home: Repository, task: Task): void {
  const { root, gitDir, present } = task;
  requireUnlocked(task);
  requireNoGitLock(gitDir);
  const modules = join(gitDir, 'modules');
  const nested = new Set([
    ...checkoutsOf(home).flatMap((other) =>
      other.present && other.root !== root && isWithin(other.root, root) ? relative(root, other.root) : [],
    ),
    ...(present ? nestedWork(home.at(root)) : []),
    ...modulesIn(modules).flatMap((module) => (hasOwnCommits(home, module) ? relative(modules, module) : [])),
  ]);
  if (nested.size)
    throw refused(
      'nested_work',
      `${root} holds other repositories or worktrees, with work that may be nowhere else:${pathLines([...nested])}\nPush that work or move it out first.`,
    );
}
