import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { refused } from '../../base/errors.ts';
import { lockLeft, type Repository } from '../../git/repository.ts';
import { differingFrom, pathLines, requireSettled, statusOf } from '../../git/status.ts';
import { holderOf } from '../checkouts.ts';
import { filesInTheWay } from '../in-the-way.ts';
import { type Landing, saveJournal, targetOf } from './journal.ts';

// The working tree that has the trunk checked out. Its files must follow the trunk, and may hold the person's own work.

const LOCK_POLLS = 20;

/** Null if the trunk is not checked out anywhere. */
export function trunkCheckout(home: Repository, trunk: string): Repository | null {
  const holder = holderOf(home, trunk);
  if (!holder || holder.present) return holder ? home.at(holder.root) : null;
  throw refused(
    'trunk_checkout_missing',
    holder.gitDir === home.commonDir
      ? `${trunk} is checked out in the main checkout, and Git keeps no record of where that is. Run "reins accept NAME" there.`
      : `${trunk} is checked out in ${holder.root}, which is not there. Bring it back, or run "git worktree prune".`,
  );
}

/** Editors and prompts take the index's lock for a moment all the time. */
async function requireFreeIndex({ gitDir }: Repository): Promise<void> {
  const lock = join(gitDir, 'index.lock');
  for (let polls = 0; existsSync(lock); polls++) {
    if (polls === LOCK_POLLS) throw lockLeft(lock);
    await sleep(50);
  }
}

const twoWay = (from: string, to: string): string[] => ['read-tree', '-m', '-u', '--no-recurse-submodules', from, to];

const inDanger = ({ root }: Repository, what: string, paths: string[], advice: string): Error =>
  refused('trunk_checkout_dirty', `${root} has ${what}:${pathLines(paths)}\n${advice}`).with({ paths });

/** Throws unless the checkout can go from one commit to the other with nothing lost. */
export async function requireRoom(checkout: Repository, from: string, to: string): Promise<void> {
  requireSettled(checkout);
  await requireFreeIndex(checkout);
  const { modified } = statusOf(checkout, { submodules: false });
  if (modified.length)
    throw inDanger(
      checkout,
      'uncommitted changes',
      modified,
      'Nothing has landed. Commit or stash them, and accept again.',
    );
  const untracked = filesInTheWay(checkout, checkout.changedPaths(from, to, 'A'));
  if (untracked.length)
    throw inDanger(
      checkout,
      'untracked or ignored files that this change would overwrite',
      untracked,
      'Nothing has landed. Move them away, and accept again.',
    );
  // This also finds edits that `git status` was told to overlook.
  checkout.attempt(['update-index', '-q', '--refresh']);
  checkout.run(['read-tree', '--dry-run', ...twoWay(from, to).slice(1)]);
}

async function follow(checkout: Repository, from: string, to: string): Promise<void> {
  await requireFreeIndex(checkout);
  const update = (): boolean => {
    checkout.attempt(['update-index', '-q', '--refresh']);
    return (
      !filesInTheWay(checkout, checkout.changedPaths(from, to, 'A')).length && checkout.attempt(twoWay(from, to)).ok
    );
  };
  if (update()) return;
  // A killed update leaves some files new and the index old. Once the index knows of those, Git does the rest.
  const [notOld, notNew] = [from, to].map((commit) => new Set(differingFrom(checkout, commit))) as [
    Set<string>,
    Set<string>,
  ];
  const written = checkout.changedPaths(from, to, 'AMT').filter((path) => !notNew.has(path));
  checkout.run(['update-index', '--add', '--replace', '-z', '--stdin'], {
    input: written.map((path) => `${path}\0`).join(''),
  });
  if (update()) return;
  const added = new Set(checkout.changedPaths(from, to, 'A'));
  const deleted = new Set(checkout.changedPaths(from, to, 'D'));
  const edited = checkout
    .changedPaths(from, to)
    .filter(
      (path) =>
        (added.has(path) || notOld.has(path)) &&
        (deleted.has(path) || notNew.has(path)) &&
        existsSync(join(checkout.root, path)),
    );
  const paths = [...new Set([...edited, ...filesInTheWay(checkout, [...added])])];
  if (paths.length)
    throw inDanger(
      checkout,
      'files that match neither the old commit nor the new',
      paths,
      'Move them away, and do not commit there until it has been brought up to date.',
    );
  checkout.run(twoWay(from, to));
}

/** Brings the trunk's checkout up to a landing that has happened. Returns warnings. */
export async function syncCheckout(home: Repository, landing: Landing): Promise<string[]> {
  const { trunk, from, synced } = landing.journal;
  const commit = targetOf(landing.journal);
  if (synced) return [];
  const checkout = trunkCheckout(home, trunk);
  const isLatest = home.commitOf(`refs/heads/${trunk}`) === commit;
  if (checkout && isLatest) {
    requireSettled(checkout);
    await follow(checkout, from, commit);
  }
  landing.journal.synced = true;
  saveJournal(landing);
  if (!checkout) return [];
  if (!isLatest)
    return [
      `${trunk} moved on while this landing was interrupted. A commit made in ${checkout.root} at that time may have undone it: look at "git log --stat ${commit}..${trunk}".`,
    ];
  const movesSubmodule = /^:\d+ 160000 /m.test(home.run(['diff-tree', '-r', '--ignore-submodules=none', from, commit]));
  return movesSubmodule
    ? [`This change moves a submodule. Run "git submodule update --init" in ${checkout.root}.`]
    : [];
}
