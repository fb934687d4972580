import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { pathLines } from '../../git/status.ts';
import { type Deciding, unchangedText } from '../decision.ts';
import { requireNotLanding, whatGoes } from '../removal.ts';
import { chooseTask, findNamed, goTo, type Situation, situate, trunkIfAny } from '../situation.ts';
import { requireRemovable, uncommittedIn } from '../worktree/obstacles.ts';
import {
  allPending,
  forgetParked,
  type Parked,
  parkedTasks,
  type Task,
  tasksOf,
  withTask,
} from '../worktree/records.ts';
import { RECOVERIES_KEPT, saveRecovery, snapshot } from '../worktree/recovery.ts';
import { deleteBranch, removeTask, settle } from '../worktree/remove.ts';

interface Input extends Deciding {
  force: boolean;
}

interface Result extends Outcome {
  dropped: boolean;
  id: string;
  /** The ref that holds the dropped work. */
  recovery: string | null;
  preview: string;
}

interface Plan {
  /** Null for a parked task. */
  task: Task | null;
  branch: string;
  /** What the worktree has checked out, or else the branch's commit. */
  head: string | null;
  /** The commit at which to delete the branch; null if it stays. */
  deleteAt: string | null;
  /** The work that only the recovery ref will hold, as the end of a sentence. */
  atRisk: string | null;
}

const droppable = ({ home }: Situation): (Task | Parked)[] => [...tasksOf(home), ...parkedTasks(home)];

function workAtRisk(unlanded: number, paths: string[]): string | null {
  const commits = `${plural(unlanded, 'commit')} that ${unlanded === 1 ? 'has' : 'have'} not landed`;
  const files = `uncommitted work in:${pathLines(paths)}`;
  if (!paths.length) return unlanded ? `${commits}.` : null;
  return unlanded ? `${commits}, and ${files}` : files;
}

function planDrop(situation: Situation, id: string, force: boolean): Plan {
  const { home, homeConfig } = situation;
  const chosen = chooseTask(situation, droppable(situation), id);
  const task = 'root' in chosen ? chosen : null;
  const { branch } = chosen;
  if (task) {
    requireNotLanding(task);
    requireRemovable(home, task);
  }
  const trunk = trunkIfAny(situation, homeConfig.repository.trunk);
  const tip = home.commitOf(`refs/heads/${branch}`);
  const head = task ? home.ask([`--git-dir=${task.gitDir}`, 'rev-parse', '--quiet', '--verify', 'HEAD']) : tip;
  const unlanded = head
    ? Number(home.run(['rev-list', '--count', head, ...(trunk ? [`^${trunk.commit}`] : []), '--']))
    : 0;
  const paths = task?.present ? uncommittedIn(home.at(task.root)) : [];
  const atRisk = workAtRisk(unlanded, paths);
  if (atRisk && !force)
    throw refused(
      'unlanded_work',
      `${id} has ${atRisk}\nWith --force, that is saved in a recovery ref and then dropped. "reins worktree park" keeps the branch.`,
      `reins worktree drop ${id} --force`,
    ).with({ unlanded, paths });
  // Once the worktree is on something else, reins cannot be sure what the branch is now for.
  const isOurs = (!task || task.head === branch) && branch !== trunk?.name;
  return { task, branch, head, deleteAt: isOurs ? tip : null, atRisk };
}

async function carryOut(
  { context, home, warnings }: Situation,
  id: string,
  plan: Plan,
  force: boolean,
): Promise<string | null> {
  const { task, branch, head, deleteAt } = plan;
  const saved = task?.present ? snapshot(home.at(task.root), head ?? task.from) : head;
  const recovery = saved && (await saveRecovery(home, id, saved, context.now()));
  if (task) warnings.push(...(await removeTask(context, home, task, { deleteAt, force })));
  else if (deleteAt) warnings.push(...deleteBranch(home, branch, deleteAt));
  if (task && task.head !== branch) warnings.push(`The worktree was not on ${branch}, so no branch was deleted.`);
  forgetParked(home, id);
  return recovery;
}

export async function run({ name, force, dryRun, yes }: Input, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { home, warnings } = situation;
  const known = droppable(situation);
  const cutShort =
    name &&
    !findNamed(
      known.filter((task) => !('root' in task) || task.present),
      name,
    ) &&
    findNamed(
      allPending(home).map((pending) => ({ ...pending, branch: pending.branch ?? '' })),
      name,
    );
  const { id } = cutShort || chooseTask(situation, known, name);
  const plan = cutShort ? null : planDrop(situation, id, force);
  const going = plan?.task
    ? whatGoes(home, plan.task, plan.deleteAt !== null)
    : `  ${plan ? `the branch ${plan.branch}` : 'what a command that was cut short left behind'}`;
  const saved = plan?.atRisk
    ? [`A recovery ref keeps ${plan.atRisk}`, `Only the newest ${RECOVERIES_KEPT} such refs are kept.`]
    : [];
  const preview = ['These are removed:', going, ...saved].join('\n');
  const [command, result] = [
    `reins worktree drop ${id}${force ? ' --force' : ''}`,
    { dropped: false, id, recovery: null, preview, warnings },
  ];
  if (dryRun) return { ...result, next: command };
  if (!(await consent(context, { yes, preview, question: `Drop the task ${id}?`, next: `${command} --dry-run` })))
    return { ...result, next: null };

  const recovery = await withTask(context, home, id, async () => {
    const settled = await settle(context, home, id);
    warnings.push(...(settled?.warnings ?? []));
    // It is planned again, since the task may have changed while the person read the preview.
    return settled && (cutShort || !findNamed(droppable(situation), id))
      ? null
      : carryOut(situation, id, planDrop(situation, id, force), force);
  });
  return {
    ...result,
    dropped: true,
    recovery,
    next: situation.task?.id === id ? goTo(home.root) : 'reins worktree list',
  };
}

export function render({ dropped, id, recovery, preview }: Result, { green }: Style, { dryRun }: Input): string {
  if (!dropped) return unchangedText(preview, dryRun);
  return `${green(`Dropped ${id}.`)}${recovery ? ` To get it back:\n  reins start --name ${id} --from ${recovery}` : ''}`;
}
