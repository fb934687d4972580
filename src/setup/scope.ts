import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { refused } from '../base/errors.ts';
import { dataHome, type Place } from '../base/locations.ts';
import { PATHS, STATE, USER_STATE } from '../config/ownership.ts';
import { type Checkout, findCheckout, linkedWorktrees, mainCheckout, realPath } from '../git/git.ts';

/** One installation: in a repository, or in the user's own settings for every project. */
export interface Scope {
  /** Null for the user's. */
  checkout: Checkout | null;
  /** What relative paths start from. */
  base: string;
  receipt: string;
  /** The folder for hand edits that a refresh replaces. */
  saved: string;
  lock: string;
}

export function userScope(place: Place): Scope {
  const data = dataHome(place);
  return {
    checkout: null,
    base: place.home,
    receipt: join(data, USER_STATE.receipt),
    saved: join(data, 'saved'),
    lock: join(data, USER_STATE.lock),
  };
}

/** Null outside a repository, and in one that is the home folder, where a project's settings would be the user's. */
export function findProjectScope(place: Place): Scope | null {
  const checkout = findCheckout(place.cwd);
  if (!checkout || checkout.root === realPath(place.home)) return null;
  const lock = join(checkout.commonDir, STATE.lock);
  return { checkout, base: checkout.root, receipt: PATHS.receipt, saved: PATHS.saved, lock };
}

export function scopeOf(place: Place, user: boolean): Scope {
  const scope = user ? userScope(place) : findProjectScope(place);
  if (scope) return scope;
  const where = findCheckout(place.cwd)
    ? 'This repository is your home folder'
    : 'This folder is not in a Git repository';
  throw refused(
    'not_a_project',
    `${where}. Run this in a project's repository ("git init" makes one), or add --user for your own settings.`,
  );
}

/** Whether this is a linked worktree and another checkout, which shares Git's directory with it, is still set up. */
export function sharesGitState({ checkout }: Scope): boolean {
  if (!checkout || mainCheckout(checkout) === checkout.root) return false;
  return [mainCheckout(checkout), ...linkedWorktrees(checkout)].some(
    (root) => realPath(root) !== checkout.root && existsSync(join(root, PATHS.receipt)),
  );
}

/** A command for this scope. */
export const commandIn = ({ checkout }: Scope, words: string): string => `reins ${words}${checkout ? '' : ' --user'}`;
