import type { SpawnSyncReturns } from 'node:child_process';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Env } from '../base/context.ts';
import { listFolder, MIB, readOptional } from '../base/files.ts';

// History names hundreds of folders, and a hook runs before every tool call. A Git process for each would miss their
// budgets, so a checkout, its worktrees and its origin are found from Git's files. Any other question goes to Git.

/** Where reins keeps its records in Git's administrative directories. */
export const STATE_FOLDER = 'reins';

export interface Checkout {
  /** The top of this working tree. */
  root: string;
  /** The administrative directory that all the repository's worktrees share. */
  commonDir: string;
}

/**
 * How to start Git with this input. Node feeds a child through a socket, and Codex's sandbox does not let it signal the
 * end, so Git would wait for ever. There `head` counts the bytes instead.
 */
function gitCommand(args: string[], env: Env, input: string): [program: string, args: string[]] {
  if (!input || !(env.CODEX_SANDBOX || env.CODEX_SANDBOX_NETWORK_DISABLED)) return ['git', args];
  const script = 'bytes=$1; shift; command -p head -c "$bytes" | git "$@"';
  return ['/bin/sh', ['-c', script, 'sh', String(Buffer.byteLength(input)), ...args]];
}

export interface GitCall {
  input?: string;
  /** `latin1` keeps every byte of the output. */
  encoding?: 'utf8' | 'latin1';
}

/** Git's messages are read by code. Without optional locks, looking never stands in a writer's way or leaves a lock. */
export const gitOptions = (cwd: string, env: Env): { cwd: string; env: Env; maxBuffer: number } => ({
  cwd,
  env: { ...env, LANGUAGE: 'en', GIT_OPTIONAL_LOCKS: '0' },
  maxBuffer: 256 * MIB,
});

export const runGit = (
  args: string[],
  cwd: string,
  env: Env,
  { input = '', encoding = 'utf8' }: GitCall,
): SpawnSyncReturns<string> =>
  // The module loads at first use, since most runs of a hook start no Git.
  process.getBuiltinModule('node:child_process').spawnSync(...gitCommand(args, env, input), {
    ...gitOptions(cwd, env),
    input: input ? Buffer.from(input) : undefined,
    encoding,
    stdio: [input ? 'pipe' : 'ignore', 'pipe', 'pipe'],
  });

/** Git's answer. Null if it fails or is not installed. */
export function git(args: string[], cwd: string, env: Env, input?: string): string | null {
  const { status, stdout } = runGit(args, cwd, env, { input });
  return status === 0 ? stdout.trimEnd() : null;
}

/** The repository's own settings, in order. Git gives each name's first and last parts in lower case. */
export function localSettings({ root }: Checkout, env: Env): { name: string; value: string }[] {
  const entries = git(['config', '--local', '--list', '-z'], root, env)?.split('\0') ?? [];
  return entries.filter(Boolean).map((entry) => {
    const [name = '', value = ''] = entry.split('\n');
    return { name, value };
  });
}

/** The path without symbolic links, or as given if it does not exist. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** The administrative directory that a `.git` file names. Null where `.git` is not such a file. */
export function linkedGitDir(root: string): string | null {
  const entry = join(root, '.git');
  if (!existsSync(entry) || !statSync(entry).isFile()) return null;
  const pointer = /^gitdir: (.+)/.exec(readOptional(entry) ?? '')?.[1];
  return pointer ? resolve(root, pointer) : null;
}

function checkoutAt(root: string): Checkout | null {
  if (!existsSync(join(root, '.git'))) return null;
  const gitDir = linkedGitDir(root) ?? join(root, '.git');
  if (!existsSync(join(gitDir, 'HEAD'))) return null;
  return { root, commonDir: realPath(resolve(gitDir, readOptional(join(gitDir, 'commondir'))?.trim() ?? '.')) };
}

/** The working tree that holds `folder`, or that would hold it if it existed. */
export function findCheckout(folder: string): Checkout | null {
  let path = folder;
  while (!existsSync(path) && path !== dirname(path)) path = dirname(path);
  for (path = realPath(path); ; path = dirname(path)) {
    const checkout = checkoutAt(path);
    if (checkout || path === dirname(path)) return checkout;
  }
}

/** The first working tree of the repository, or the repository itself if it is bare or a submodule. */
export function mainCheckout({ commonDir }: Checkout): string {
  if (basename(commonDir) === '.git') return dirname(commonDir);
  const worktree = /^\s*worktree\s*=\s*(.+)$/m.exec(readOptional(join(commonDir, 'config')) ?? '')?.[1];
  return worktree ? resolve(commonDir, worktree) : commonDir;
}

export function originUrl({ root, commonDir }: Checkout, env: Env): string | null {
  const file = join(commonDir, 'config');
  const config = readOptional(file) ?? '';
  const simple = /^\[remote "origin"\]\n\s*url = ([^\s"\\;#]+)$/m.exec(config)?.[1];
  if (simple || !/origin|\[include/i.test(config)) return simple ?? null;
  return git(['config', '--file', file, '--includes', '--get', 'remote.origin.url'], root, env);
}

/** The linked worktrees that Git has on record, including those whose folder was deleted. */
export function linkedWorktrees({ commonDir }: Checkout): string[] {
  const records = join(commonDir, 'worktrees');
  return listFolder(records).flatMap(({ name }) => {
    const pointer = readOptional(join(records, name, 'gitdir'))?.trim();
    return pointer ? dirname(resolve(records, name, pointer)) : [];
  });
}
