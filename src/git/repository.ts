import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Env } from '../base/context.ts';
import { codeOf, failed, type ReinsError, refused } from '../base/errors.ts';
import { redact } from '../base/redact.ts';
import { clipMiddle, shellWord } from '../base/text.ts';
import {
  type Checkout,
  findCheckout,
  type GitCall,
  gitOptions,
  linkedGitDir,
  realPath,
  runGit,
  STATE_FOLDER,
} from './git.ts';

interface Call extends GitCall {
  env?: Env;
}

export interface Answer {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Git sets these for a hook. Inherited, they would aim every command at the checkout that ran the hook. */
const AIMING = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** For the commits that reins makes for itself, so that they need no identity from the person. */
export const BOOKKEEPER: Env = {
  GIT_AUTHOR_NAME: 'reins',
  GIT_AUTHOR_EMAIL: 'reins@localhost',
  GIT_COMMITTER_NAME: 'reins',
  GIT_COMMITTER_EMAIL: 'reins@localhost',
};

export const short = (commit: string): string => commit.slice(0, 10);

export const lockLeft = (path: string): ReinsError =>
  refused(
    'git_locked',
    `Git's lock file ${path} is in the way. Either Git is still at work there, or it was killed. ` +
      'If no Git process is running, delete that file and run this again.',
  ).with({ lock: path });

/** The path of a record of the working tree with this administrative directory, whether or not its folder is there. */
export const recordIn = (gitDir: string, ...names: string[]): string => join(gitDir, STATE_FOLDER, ...names);

/** One working tree, for the commands that change a repository and so must know why Git failed. */
export class Repository implements Checkout {
  readonly root: string;
  readonly commonDir: string;
  /** This working tree's own administrative directory. */
  readonly gitDir: string;
  readonly env: Env;
  /** The main checkout, if it has been seen. With `--separate-git-dir`, nothing leads there from a worktree. */
  readonly main: string | null;

  constructor({ root, commonDir }: Checkout, env: Env, main: string | null = null) {
    const linked = linkedGitDir(root);
    this.root = root;
    this.commonDir = commonDir;
    this.gitDir = linked ? realPath(linked) : commonDir;
    this.main = this.gitDir === commonDir && existsSync(join(root, '.git')) ? root : main;
    this.env = Object.fromEntries(Object.entries(env).filter(([name]) => !AIMING.test(name)));
  }

  /** Another working tree of the same repository. */
  at(root: string): Repository {
    return new Repository({ root, commonDir: this.commonDir }, this.env, this.main);
  }

  /** The path of a record that lasts as long as the repository. */
  shared(...names: string[]): string {
    return join(this.commonDir, STATE_FOLDER, ...names);
  }

  /** The path of a record that goes with this working tree. */
  own(...names: string[]): string {
    return recordIn(this.gitDir, ...names);
  }

  /** For a slow question, while other work goes on. Null if Git fails. */
  askSoon(args: string[]): Promise<string | null> {
    return new Promise((answer) =>
      execFile('git', args, gitOptions(this.root, this.env), (error, stdout) => answer(error ? null : stdout)),
    );
  }

  attempt(args: string[], { env, ...call }: Call = {}): Answer {
    const { status, stdout, stderr, error } = runGit(args, this.root, { ...this.env, ...env }, call);
    if (codeOf(error) === 'ENOENT')
      throw refused('no_git', `Git could not be started in ${this.root}. Check that both are there.`);
    return { ok: status === 0, stdout: stdout ?? '', stderr: stderr || (error?.message ?? '') };
  }

  /** What went wrong, in the words of Git or of the person's hook. */
  failure(args: string[], { stdout, stderr }: Answer): ReinsError {
    const lock = /[Uu]nable to create '(.+\.lock)': File exists/.exec(stderr)?.[1];
    if (lock) return lockLeft(resolve(this.root, lock));
    // With the reftable format, Git does not say which file it is.
    const table = [this.commonDir, this.gitDir]
      .map((folder) => join(folder, 'reftable/tables.list.lock'))
      .find(existsSync);
    if (table && /\block/.test(stderr)) return lockLeft(table);
    const verb = args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith('-'));
    const said = clipMiddle(redact(`${stdout.trim()}\n${stderr.trim()}`.trim()), 3000);
    const unwritable = /Read-only file system|Permission denied|Operation not permitted/.test(stderr);
    const advice = unwritable ? `\nIf this runs in a sandbox, let it write to ${this.commonDir} and ${this.root}.` : '';
    return failed(
      'git_failed',
      `"git ${verb}" failed in ${this.root}${said ? `:\n${said}` : '. A Git hook may have refused it.'}${advice}`,
    );
  }

  /** The output, without its last line end. A failure is thrown. */
  run(args: string[], call?: Call): string {
    const answer = this.attempt(args, call);
    if (!answer.ok) throw this.failure(args, answer);
    return answer.stdout.replace(/\n$/, '');
  }

  /** Null if Git says no. */
  ask(args: string[]): string | null {
    const { ok, stdout } = this.attempt(args);
    return ok ? stdout.replace(/\n$/, '') : null;
  }

  /** For a command that was given `-z`. */
  list(args: string[], call?: Call): string[] {
    return this.run(args, call).split('\0').filter(Boolean);
  }

  commitOf(revision: string): string | null {
    return this.ask(['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`]);
  }

  /** A file's bytes in a commit, through any symbolic link. Null if there is none; a failure to read is thrown. */
  fileAt(commit: string, path: string): Buffer | null {
    const output = this.run(['cat-file', '--batch', '--follow-symlinks'], {
      input: `${commit}:${path}\n`,
      encoding: 'latin1',
    });
    const header = /^\w+ blob \d+\n/.exec(output)?.[0];
    if (header) return Buffer.from(output.slice(header.length), 'latin1');
    if (output.endsWith(' missing') && !this.run(['ls-tree', '--full-tree', commit, '--', path])) return null;
    throw failed('not_a_file', `${path} in commit ${short(commit)} is not a file that Git can read.`);
  }

  /** Whether `commit` is in the history of `tip`, or is `tip`. */
  contains(tip: string, commit: string): boolean {
    return tip === commit || this.attempt(['merge-base', '--is-ancestor', commit, tip]).ok;
  }

  /** How many commits `tip` has that `other` lacks. */
  countBeyond(tip: string, other: string): number {
    return Number(this.run(['rev-list', '--count', tip, `^${other}`, '--']));
  }

  /** The paths that differ, with both sides of a rename. `filter` is Git's, such as `A` for those added. */
  changedPaths(from: string, to: string, filter = 'ADMT'): string[] {
    const options = ['-r', '-z', '--name-only', '--no-renames', '--ignore-submodules=none', `--diff-filter=${filter}`];
    return this.list(['diff-tree', ...options, from, to]);
  }

  /** Makes all these changes to refs or none. Each names the value that it expects to find. */
  updateRefs(reason: string, changes: string[], env?: Env): void {
    // Without the last word Git makes none of them, so it cannot act on half of the input.
    this.run(['update-ref', '-m', reason, '--stdin'], { input: ['start', ...changes, 'commit', ''].join('\n'), env });
  }
}

export function openRepository({ cwd, env }: { cwd: string; env: Env }): Repository {
  const checkout = findCheckout(cwd);
  if (checkout) return new Repository(checkout, env);
  // A shell is still in a task's folder after that has been removed.
  const project = /^(.+)\.worktrees\//.exec(cwd)?.[1];
  if (project && existsSync(join(project, '.git')))
    throw refused(
      'not_a_project',
      `${cwd} is not a worktree, or not any more.`,
      `cd ${shellWord(project)} && reins status`,
    );
  throw refused('not_a_project', `${cwd} is not in a Git repository. Run this in a project's checkout.`);
}
