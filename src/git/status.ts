import { existsSync, lstatSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../base/context.ts';
import { refused } from '../base/errors.ts';
import { tempFolder } from '../base/locations.ts';
import { plural } from '../base/text.ts';
import type { Repository } from './repository.ts';

export interface TreeStatus {
  /** Null before the first commit. */
  commit: string | null;
  /** Null on a detached HEAD. */
  branch: string | null;
  /** Tracked paths that are staged, modified or in conflict. */
  modified: string[];
  untracked: string[];
}

/** For each kind of entry, the number of fields before its path. */
const FIELDS: Record<string, number> = { '1': 8, u: 10 };

/** The flags overrule every setting that would hide a change. */
const asking = (submodules: boolean): string[] => [
  ...['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=normal'],
  `--ignore-submodules=${submodules ? 'none' : 'all'}`,
];

export const statusOf = (repository: Repository, { submodules = true } = {}): TreeStatus =>
  parse(repository.list(asking(submodules)));

function parse(entries: string[]): TreeStatus {
  const header = (name: string, none: string): string | null => {
    const value = entries.find((entry) => entry.startsWith(`# branch.${name} `))?.split(' ')[2];
    return value && value !== none ? value : null;
  };
  return {
    commit: header('oid', '(initial)'),
    branch: header('head', '(detached)'),
    modified: entries.flatMap((entry) => {
      const before = FIELDS[entry.charAt(0)];
      return before ? entry.split(' ').slice(before).join(' ') : [];
    }),
    untracked: entries.flatMap((entry) => (entry.startsWith('? ') ? entry.slice(2) : [])),
  };
}

export const uncommitted = ({ modified, untracked }: TreeStatus): string[] => [...modified, ...untracked];

export function requireCommit({ commit }: Pick<TreeStatus, 'commit'>): string {
  if (commit) return commit;
  throw refused('no_commit', 'This branch has no commit yet. Make the first one, and run this again.');
}

/** Runs `work` with the environment that gives Git a private index, which starts as the tree of `commit`. */
export function withIndexOf<T>(repository: Repository, commit: string, work: (env: Env) => T): T {
  const folder = mkdtempSync(join(tempFolder({ cwd: repository.root, env: repository.env, home: '' }), 'reins-index-'));
  try {
    const env = { GIT_INDEX_FILE: join(folder, 'index') };
    repository.run(['-c', 'core.ignoreStat=false', 'read-tree', '--no-sparse-checkout', commit], { env });
    return work(env);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The paths of `commit` whose files are missing or have other content, whatever the real index says. */
export const differingFrom = (repository: Repository, commit: string): string[] =>
  withIndexOf(repository, commit, (env) => {
    repository.attempt(['update-index', '-q', '--refresh'], { env });
    return repository.list(['diff-files', '-z', '--name-only'], { env });
  });

/** Edits that `git status` does not show, because their files are marked assume-unchanged or skip-worktree. */
export function hiddenEdits(repository: Repository): string[] {
  const marked = repository
    .list(['ls-files', '-z', '-v'])
    .flatMap((entry) => (/^[a-zS]/.test(entry) ? entry.slice(2) : []))
    .filter((path) => lstatSync(join(repository.root, path), { throwIfNoEntry: false }));
  if (!marked.length) return [];
  const differing = new Set(differingFrom(repository, 'HEAD'));
  return marked.filter((path) => differing.has(path));
}

/** No Git command says whether a rebase is under way. Git's own shell prompt looks for these folders too. */
const REBASE_FOLDERS = ['rebase-merge', 'rebase-apply'];
const OPERATION_REFS = { MERGE_HEAD: 'merge', CHERRY_PICK_HEAD: 'cherry-pick', REVERT_HEAD: 'revert' };

/** The Git command that has been begun in this working tree and not finished. */
export function unfinishedOperation(repository: Repository): string | null {
  if (REBASE_FOLDERS.some((name) => existsSync(join(repository.gitDir, name)))) return 'rebase';
  const input = `${Object.keys(OPERATION_REFS).join('\n')}\n`;
  const types = repository.attempt(['cat-file', '--batch-check=%(objecttype)'], { input }).stdout.split('\n');
  return Object.values(OPERATION_REFS)[types.indexOf('commit')] ?? null;
}

export function requireSettled(repository: Repository): void {
  const operation = unfinishedOperation(repository);
  if (!operation) return;
  throw refused(
    'unfinished_operation',
    `A ${operation} is under way in ${repository.root}. Finish it, or give it up with "git ${operation} --abort".`,
  );
}

const SHOWN = 12;

/** Indented lines, for the end of a message. */
export const pathLines = (paths: string[]): string =>
  [...paths.slice(0, SHOWN), ...(paths.length > SHOWN ? [`… and ${plural(paths.length - SHOWN, 'other')}`] : [])]
    .map((path) => `\n  ${path}`)
    .join('');
