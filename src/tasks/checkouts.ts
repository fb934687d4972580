import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listFolder, readOptional } from '../base/files.ts';
import { mainCheckout, realPath } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';

// The list of worktrees comes from Git's files: `git worktree list` dies while any worktree is half made, which a kill
// can make lasting.

export interface Registered {
  root: string;
  gitDir: string;
  /** Null on a detached HEAD. */
  branch: string | null;
  /** Its folder is there, and is still this working tree. */
  present: boolean;
}

/** Where the registration in `gitDir` says that its working tree is. */
export function registeredRoot(gitDir: string): string | null {
  const pointer = readOptional(join(gitDir, 'gitdir'))?.replace(/\n$/, '');
  return pointer ? realPath(dirname(resolve(gitDir, pointer))) : null;
}

function branchIn(repository: Repository, gitDir: string): string | null {
  const head = readOptional(join(gitDir, 'HEAD')) ?? '';
  // With the reftable format, the file is only a placeholder.
  const ref = head.includes('/.invalid')
    ? repository.ask([`--git-dir=${gitDir}`, 'symbolic-ref', '--quiet', 'HEAD'])
    : /^ref: (.+)/.exec(head)?.[1];
  return ref?.replace(/^refs\/heads\//, '') ?? null;
}

/** Null on a detached HEAD. */
export const branchOf = (repository: Repository): string | null =>
  repository.ask(['symbolic-ref', '--quiet', 'HEAD'])?.replace(/^refs\/heads\//, '') ?? null;

/** Every working tree that Git has on record, the main one first unless the repository is bare. */
export function checkoutsOf(repository: Repository): Registered[] {
  const { commonDir } = repository;
  const linked = listFolder(join(commonDir, 'worktrees')).map(({ name }) => join(commonDir, 'worktrees', name));
  return [commonDir, ...linked].flatMap((gitDir) => {
    const root = gitDir === commonDir ? mainRoot(repository) : registeredRoot(gitDir);
    if (!root) return [];
    const present = existsSync(join(root, '.git')) && repository.at(root).gitDir === gitDir;
    return { root, gitDir, branch: branchIn(repository, gitDir), present };
  });
}

const bareness = new Map<string, boolean>();

/** Git is asked once for each repository. */
function isBare(repository: Repository): boolean {
  const { commonDir } = repository;
  const bare =
    bareness.get(commonDir) ??
    repository.at(commonDir).ask([`--git-dir=${commonDir}`, 'config', '--bool', 'core.bare']) === 'true';
  bareness.set(commonDir, bare);
  return bare;
}

/** Null if the repository is bare. If it is not known where the main checkout is, Git's own directory stands for it. */
const mainRoot = (repository: Repository): string | null =>
  isBare(repository) ? null : (repository.main ?? mainCheckout(repository));

/** The main checkout, or the repository itself if it is bare. Git works there when a task's folder has gone. */
export const homeOf = (repository: Repository): Repository =>
  repository.at(mainRoot(repository) ?? repository.commonDir);

/** The working tree that has this branch checked out, or is in the middle of rebasing it. */
export const holderOf = (repository: Repository, branch: string): Registered | undefined =>
  checkoutsOf(repository).find(
    (checkout) =>
      checkout.branch === branch ||
      ['rebase-merge', 'rebase-apply'].some(
        (folder) => readOptional(join(checkout.gitDir, folder, 'head-name'))?.trim() === `refs/heads/${branch}`,
      ),
  );
