import type { Context } from '../../base/context.ts';
import { ReinsError, refused } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural, shellWord } from '../../base/text.ts';
import type { Repository } from '../../git/repository.ts';
import { pathLines, requireCommit, requireSettled, statusOf, unfinishedOperation } from '../../git/status.ts';
import { filesInTheWay } from '../in-the-way.ts';
import { beginMerge, concludeMerge, conflictError, realConflicts } from '../merge.ts';
import { reproducer, situate, trunkOf } from '../situation.ts';
import type { Trunk } from '../trunk.ts';

interface Result extends Outcome {
  trunk: string;
  commit: string;
  /** How many of the trunk's commits came in. */
  merged: number;
  /** The files that both sides changed. */
  overlap: string[];
  regenerated: string[];
}

const BY_HAND =
  'resolve these files, "git add" them, and run "reins update" again, which regenerates the rest and commits.';

async function begin(here: Repository, trunk: Trunk, modified: string[], added: string[]): Promise<void> {
  requireSettled(here);
  if (modified.length)
    throw refused(
      'dirty_tree',
      `A merge could mix with these uncommitted changes. Commit or stash them:${pathLines(modified)}`,
      'git status',
    ).with({ paths: modified });
  const untracked = filesInTheWay(here, added);
  if (untracked.length)
    throw refused(
      'dirty_tree',
      `${trunk.name} adds files where you have untracked or ignored ones. Move them away:${pathLines(untracked)}`,
    ).with({ paths: untracked });
  const conflicts = await beginMerge(here, trunk.commit);
  if (!conflicts.length) return;
  here.run(['merge', '--abort']);
  const merge = `git merge ${shellWord(trunk.ref.replace(/^refs\/(?:heads|remotes)\//, ''))}`;
  throw conflictError(
    `This branch and ${trunk.name} conflict in`,
    conflicts,
    `Nothing was changed. Merge by hand, ${BY_HAND}`,
    merge,
  );
}

/** Files that were added before their conflicts were resolved. */
function stagedWithMarkers(here: Repository, overlap: string[]): string[] {
  const marked = (...where: string[]): string[] =>
    here.attempt(['grep', '-z', '-l', '-I', '--full-name', '-E', '-e', '^(<{7}|>{7}) ', ...where]).stdout.split('\0');
  const before = marked('HEAD', 'MERGE_HEAD').map((name) => name.slice(name.indexOf(':') + 1));
  return marked('--cached').filter((path) => overlap.includes(path) && !before.includes(path));
}

async function requireResolved(here: Repository, trunk: Trunk, overlap: string[]): Promise<void> {
  const conflicts = [...(await realConflicts(here)), ...stagedWithMarkers(here, overlap)];
  if (conflicts.length)
    throw conflictError(
      `The merge of ${trunk.name} still has conflicts in`,
      conflicts,
      `To finish it, ${BY_HAND}`,
      'git status',
    );
}

export async function run(_: object, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { here, task, warnings } = situation;
  const trunk = trunkOf(situation);
  const status = statusOf(here);
  const head = requireCommit(status);
  const underWay = unfinishedOperation(here) === 'merge' ? here.commitOf('MERGE_HEAD') : null;
  const resuming = underWay !== null && here.contains(trunk.commit, underWay);
  const theirs = resuming ? underWay : trunk.commit;
  const base = here.ask(['merge-base', head, theirs]);
  if (!base)
    throw refused(
      'unrelated_history',
      `Git finds no history that this branch has in common with ${trunk.name}. In a shallow clone, run "git fetch --unshallow".`,
    );
  const merged = here.countBeyond(theirs, head);
  const ours = new Set(here.changedPaths(base, head));
  const overlap = here.changedPaths(base, theirs).filter((path) => ours.has(path));

  if (resuming) await requireResolved(here, trunk, overlap);
  else if (merged) await begin(here, trunk, status.modified, here.changedPaths(base, theirs, 'A'));
  else requireSettled(here);

  const message = `Merge branch '${trunk.name}' into ${status.branch ?? 'HEAD'}`;
  try {
    const done = await concludeMerge({
      context,
      worktree: here,
      identity: task ?? null,
      fresh: false,
      message,
      reproduce: reproducer(here.root, {}),
    });
    const commit = here.run(['rev-parse', 'HEAD']);
    const next = here.contains(trunk.commit, commit) ? 'reins status' : 'reins done';
    return {
      trunk: trunk.name,
      commit,
      merged,
      overlap,
      regenerated: done.regenerated,
      warnings: [...warnings, ...done.warnings],
      next,
    };
  } catch (error) {
    if (!(error instanceof ReinsError) || !unfinishedOperation(here)) throw error;
    const text = `${error.message}\n\nThe merge is not committed yet. Fix that, stage the fix and run "reins update" again; or commit it yourself; or give up with "git merge --abort".`;
    throw new ReinsError(error.kind, error.exitCode, text, 'reins update').with(error.payload);
  }
}

export function render({ trunk, merged, overlap, regenerated }: Result, { green }: Style): string {
  if (!merged) return `This branch has every commit of ${trunk} already.`;
  const toRead = overlap.filter((path) => !regenerated.includes(path));
  return [
    green(`Merged ${plural(merged, 'commit')} from ${trunk}.`),
    ...(regenerated.length ? [`Regenerated, in place of a conflict:${pathLines(regenerated)}`] : []),
    ...(toRead.length ? [`Both sides changed these, so read them again:${pathLines(toRead)}`] : []),
  ].join('\n\n');
}
