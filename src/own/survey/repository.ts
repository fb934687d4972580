import type { Env } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { type Checkout, git } from '../../git/git.ts';

/** Questions to one working tree's Git. None of them writes. */
export class Repository {
  readonly root: string;
  readonly commonDir: string;
  readonly #env: Env;

  constructor({ root, commonDir }: Checkout, env: Env) {
    this.root = root;
    this.commonDir = commonDir;
    this.#env = { ...env, GIT_OPTIONAL_LOCKS: '0' };
  }

  ask(args: string[], input?: string): string | null {
    return git(args, this.root, this.#env, input);
  }

  commitOf(revision: string): string | null {
    if (!revision || revision.startsWith('-')) return null;
    const commit = this.ask(['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
    return commit && /^[\da-f]+$/.test(commit) ? commit : null;
  }

  /** Empty in a repository with no commit. */
  head(): string {
    const head = this.commitOf('HEAD');
    if (head || this.ask(['rev-parse', '--git-dir']) !== null) return head ?? '';
    throw failed('git_failed', `Git is not installed, or cannot read ${this.root}. "git status" there will say why.`);
  }

  /** `older` comes from a file, so it is taken only as a hash: a branch's name would have moved since. */
  isAncestor(older: string, newer: string): boolean {
    const hashes = [older, newer].every((commit) => /^[\da-f]{4,64}$/i.test(commit));
    return hashes && this.ask(['merge-base', '--is-ancestor', older, newer]) !== null;
  }
}
