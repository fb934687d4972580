import { existsSync, lstatSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { refused } from '../../base/errors.ts';
import { listFolder, readOptional } from '../../base/files.ts';
import { findCheckout } from '../../git/git.ts';
import { isWithin } from '../../git/project.ts';
import { lockLeft, Repository } from '../../git/repository.ts';
import { hiddenEdits, pathLines, statusOf, uncommitted } from '../../git/status.ts';
import { checkoutsOf } from '../checkouts.ts';
import { ignoredChanges } from './ignored.ts';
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

const IGNORED_DEPTH = 3;

function repositoriesIn(folder: string, depth: number): string[] {
  if (existsSync(join(folder, '.git/HEAD'))) return [folder];
  if (!depth || basename(folder) === 'node_modules' || !lstatSync(folder, { throwIfNoEntry: false })?.isDirectory())
    return [];
  return listFolder(folder).flatMap(({ name }) => repositoriesIn(join(folder, name), depth - 1));
}

function nestedWork(worktree: Repository): string[] {
  const untracked = worktree
    .list(['ls-files', '-z', '--others', '--exclude-standard'])
    .filter((path) => path.endsWith('/'));
  const submodules = submodulePaths(worktree).flatMap((path) => {
    const checkout = findCheckout(join(worktree.root, path));
    // Git does not look into the folder of a submodule that was never filled.
    if (!checkout || checkout.root === worktree.root) return listFolder(join(worktree.root, path)).length ? path : [];
    const inner = new Repository(checkout, worktree.env);
    return uncommittedIn(inner).length || hasOwnCommits(worktree, inner.gitDir) ? path : [];
  });
  const ignored = ignoredChanges(worktree)
    .flatMap((path) => repositoriesIn(join(worktree.root, path), IGNORED_DEPTH))
    .flatMap((root) => (hasOwnCommits(worktree, join(root, '.git')) ? relative(worktree.root, root) : []));
  return [...untracked, ...submodules, ...ignored];
}

/** The tags that came with a clone are packed. One that was made since may be all that holds a commit. */
function hasOwnCommits(repository: Repository, gitDir: string): boolean {
  const cloned = readOptional(join(gitDir, 'packed-refs'))?.match(/^\w+(?= refs\/tags\/)/gm) ?? [];
  const args = [
    `--git-dir=${gitDir}`,
    `--work-tree=${gitDir}`,
    'rev-list',
    '-1',
    '--stdin',
    '--all',
    '--not',
    '--remotes',
  ];
  const { ok, stdout } = repository.attempt(args, { input: cloned.map((tag) => `^${tag}\n`).join('') });
  return !ok || stdout !== '';
}

const AUTOSTASHES = ['rebase-merge/autostash', 'rebase-apply/autostash', 'MERGE_AUTOSTASH'];

/** What even `--force` does not override, because no recovery ref could hold it. */
export function requireRemovable(home: Repository, task: Task): void {
  const { root, gitDir, present } = task;
  requireUnlocked(task);
  requireNoGitLock(gitDir);
  if (AUTOSTASHES.some((name) => existsSync(join(gitDir, name))))
    throw refused(
      'nested_work',
      `Git is holding uncommitted changes of ${root} aside for an unfinished rebase or merge. Finish or abort that first, which brings them back.`,
    );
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
