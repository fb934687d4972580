import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import type { Repository } from '../../git/repository.ts';
import { pathLines, requireSettled } from '../../git/status.ts';
import { type Deciding, unchangedText } from '../decision.ts';
import { forgetProof } from '../gate/proof.ts';
import { requireNotLanding, whatGoes } from '../removal.ts';
import { chooseTask, goTo, situate } from '../situation.ts';
import { ignoredChanges } from '../worktree/ignored.ts';
import { requireRemovable, uncommittedIn } from '../worktree/obstacles.ts';
import { saveParked, type Task, tasksOf, withTask } from '../worktree/records.ts';
import { removeTask } from '../worktree/remove.ts';

interface Result extends Outcome {
  parked: boolean;
  id: string;
  branch: string;
  preview: string;
}

/** Returns the ignored paths that a later start would not bring back. */
function requireParkable(home: Repository, task: Task): string[] {
  const { id, root, branch } = task;
  if (!task.ready) throw refused('not_ready', `The set-up of ${id} was never finished.`, `reins worktree drop ${id}`);
  if (task.head !== branch)
    throw refused(
      'wrong_branch',
      `${root} is on ${task.head ?? 'a detached HEAD'}, not on its task's branch ${branch}.`,
    );
  requireNotLanding(task);
  requireRemovable(home, task);
  if (!task.present) return [];
  const worktree = home.at(root);
  requireSettled(worktree);
  const paths = uncommittedIn(worktree);
  if (paths.length)
    throw refused('dirty_tree', `Parking keeps only commits. Commit these first:${pathLines(paths)}`).with({ paths });
  return ignoredChanges(worktree);
}

export async function run({ name, dryRun, yes }: Deciding, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { home, warnings } = situation;
  const task = chooseTask(situation, tasksOf(home), name);
  const { id, branch } = task;
  const ignored = requireParkable(home, task);
  const preview = `The branch ${branch} stays. These are removed:\n${whatGoes(home, task, false)}`;
  const [command, result] = [`reins worktree park ${id}`, { parked: false, id, branch, preview, warnings }];
  if (dryRun) return { ...result, next: command };
  const question = `Park ${id}, though a later start will not bring back its ignored files?`;
  if (ignored.length && !(await consent(context, { yes, preview, question, next: `${command} --dry-run` })))
    return { ...result, next: null };
  await withTask(context, home, id, async () => {
    const current = chooseTask(situation, tasksOf(home), id);
    requireParkable(home, current);
    saveParked(home, current, context.now());
    forgetProof(home, home.run(['rev-parse', `refs/heads/${branch}`]));
    warnings.push(...(await removeTask(context, home, current, { deleteAt: null })));
  });
  return { ...result, parked: true, next: situation.task?.id === id ? goTo(home.root) : 'reins worktree list' };
}

export function render({ parked, id, branch, preview }: Result, { green }: Style, { dryRun }: Deciding): string {
  if (parked)
    return `${green(`Parked ${id}.`)} Its commits are on ${branch}, and "reins start --name ${id}" takes it up again.`;
  return unchangedText(preview, dryRun);
}
