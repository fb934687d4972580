import { realPath } from '../../git/git.ts';
import { isWithin } from '../../git/project.ts';
import type { Repository } from '../../git/repository.ts';
import { checkoutsOf } from '../checkouts.ts';
import type { Subject } from '../subject.ts';
import { taskHere } from '../worktree/records.ts';

/** Git keeps times to the second. */
const SECOND = 1000;

type Period = [from: number, to: number];

/** Where and when a branch was worked on. */
export interface Workplace {
  root: string;
  /** Every working tree of the repository, the main one first. */
  checkouts: string[];
  /** It is a task's own, so whatever is done there is for this branch. */
  exclusive: boolean;
  /** The branch's changed files, from the top. */
  changed: Set<string>;
  /** When the first period began. */
  since: number;
  during(time: number): boolean;
  /** The working tree that holds an absolute path, and the path from its top. */
  locate(path: string): { root: string; path: string } | null;
}

const committedAt = (repository: Repository, commit: string): number =>
  Number(repository.run(['show', '--no-patch', '--no-show-signature', '--format=%ct', commit])) * SECOND;

/** A reflog's entries, oldest first. */
function reflogOf(repository: Repository, ref: string): { time: number; subject: string }[] {
  const log = repository.ask([
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    '--date=unix',
    '--format=%gd %gs',
    ref,
    '--',
  ]);
  return [...(log ?? '').matchAll(/^\S*@\{(\d+)\} (.*)$/gm)]
    .map(([, seconds, subject = '']) => ({ time: Number(seconds) * SECOND, subject }))
    .reverse();
}

/** The checkout's switches of branch, oldest first. `previous` is when HEAD had last moved before. */
const switchesIn = (repository: Repository): { time: number; target: string; previous: number }[] =>
  reflogOf(repository, 'HEAD').flatMap(({ time, subject }, at, entries) => {
    const target = /^checkout: moving from \S+ to (\S+)/.exec(subject)?.[1];
    return target ? { time, target, previous: entries[at - 1]?.time ?? time } : [];
  });

/**
 * When a shared checkout was on this branch. Work often starts before its branch does, so the first period goes back to
 * the commit or switch before that.
 */
function periodsOn(repository: Repository, branch: string | null, base: string): Period[] {
  if (!branch) return [[committedAt(repository, base), Infinity]];
  const own = reflogOf(repository, `refs/heads/${branch}`);
  const names = [branch, ...own.map(({ subject }) => /^Branch: renamed refs\/heads\/(\S+)/i.exec(subject)?.[1])];
  const created = own[0]?.time ?? 0;
  const periods: Period[] = [];
  let open: Period | undefined;
  // An earlier branch may have had the same name.
  const switches = switchesIn(repository).filter(({ time }) => time >= created);
  for (const { time, target, previous } of switches) {
    const arrives = names.includes(target);
    if (open && !arrives) {
      open[1] = time + SECOND;
      open = undefined;
    } else if (!open && arrives) {
      const isCreation = !periods.length && time <= created + SECOND;
      open = [isCreation ? Math.min(time, previous + SECOND) : time, Infinity];
      periods.push(open);
    }
  }
  return periods.length ? periods : [[created || committedAt(repository, base), Infinity]];
}

/** `base` is where the branch left the trunk. */
export function workplaceOf({ worktree, branch }: Subject, base: string, changed: string[]): Workplace {
  const task = taskHere(worktree);
  // A task that was parked has a new worktree, and its old branch.
  const periods: Period[] = task
    ? [
        [
          Math.min(Date.parse(task.started), reflogOf(worktree, `refs/heads/${task.branch}`)[0]?.time ?? Infinity),
          Infinity,
        ],
      ]
    : periodsOn(worktree, branch, base);
  const checkouts = checkoutsOf(worktree).map(({ root }) => root);
  // A worktree may lie inside another.
  const innermostFirst = [worktree.root, ...checkouts].sort((a, b) => b.length - a.length);
  return {
    root: worktree.root,
    checkouts,
    exclusive: task !== undefined,
    changed: new Set(changed),
    since: periods[0]?.[0] ?? 0,
    during: (time) => periods.some(([from, to]) => time >= from && time < to),
    locate(given) {
      const path = given.startsWith('/') ? realPath(given) : given;
      const root = innermostFirst.find((folder) => isWithin(path, folder));
      return root ? { root, path: path.slice(root.length + 1) } : null;
    },
  };
}
