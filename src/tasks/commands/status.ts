import type { Context } from '../../base/context.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { clip, plural } from '../../base/text.ts';
import { short } from '../../git/repository.ts';
import { pathLines, unfinishedOperation } from '../../git/status.ts';
import { openQuestions } from '../gate/checkpoints/answers.ts';
import { hasGate } from '../gate/plan.ts';
import { type Prospect, type Prospective, prospectOf, prospectsOf, termsOf } from '../prospects.ts';
import { goTo, ownConfig, situate, trunkOf } from '../situation.ts';
import { type Standing, type State, standingOf } from '../standing.ts';
import { allPending, ifIdle, type Task } from '../worktree/records.ts';
import { nextFor, taskTable } from './list.ts';

interface Result extends Outcome, Standing, Prospect {
  trunk: string;
  path: string;
  /** Null outside a task's worktree. */
  task: Pick<Task, 'id' | 'title' | 'brief' | 'port'> | null;
  /** The Git command, such as `merge`, that has been begun and not finished. */
  operation: string | null;
  /** The checkpoints that wait for an answer. */
  questions: string[];
  /** Outside a task's worktree, all the tasks. */
  tasks: Prospective[];
}

const NEXT: Partial<Record<State, string>> = {
  landing: 'reins accept',
  uncommitted: 'reins prepare',
  merged: 'reins worktree prune',
  proved: 'reins accept',
};

export async function run(_: object, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { here, home, task, warnings } = situation;
  const trunk = trunkOf(situation);
  const standing = standingOf(here, trunk, task);
  const operation = unfinishedOperation(here);
  const questions = standing.state === 'unproved' && standing.commit ? openQuestions(here, standing.commit) : [];
  const terms = await termsOf(situation, trunk);
  const tasks = task ? [] : prospectsOf(situation, terms);
  const { proof: _whole, ...prospect } = prospectOf(situation, terms, task, standing);
  // Only a place in the queue depends on the other tasks.
  if (prospect.queued?.stale === false)
    prospect.queued = prospectsOf(situation, terms).find(({ id }) => id === task?.id)?.queued ?? null;
  if (!operation && !hasGate(await ownConfig(situation)))
    warnings.push('reins.toml names no check yet. Add one, such as test = "npm test" under [jobs].');
  for (const { id, path } of allPending(home).filter(
    (pending) => !tasks.some((listed) => listed.id === pending.id) && !task,
  ))
    if (await ifIdle(home, id, () => true))
      warnings.push(`A command that was cut short left ${path} behind. "reins worktree prune" clears it away.`);

  let next = NEXT[standing.state] ?? 'reins done';
  if (standing.branch === trunk.name) next = nextFor(tasks);
  else if (operation) next = operation === 'merge' ? 'reins update' : 'git status';
  else if (task && standing.state === 'unfinished') next = `${goTo(home.root)} && reins start --name ${task.id}`;
  else if (!standing.branch && standing.state === 'proved') next = 'git switch --create NAME';
  else if (questions.length) next = 'reins checkpoints';
  else if (standing.blocked) next = 'reins update';
  else if (prospect.authority) next = 'reins land';
  const about = task ? { id: task.id, title: task.title, brief: task.brief, port: task.port } : null;
  return {
    ...standing,
    ...prospect,
    trunk: trunk.name,
    path: here.root,
    task: about,
    operation,
    questions,
    tasks,
    warnings,
    next,
  };
}

function provedText({ blocked, authority, needsPerson, trunk, behind }: Result): string {
  if (blocked) {
    const { error, failed } = blocked;
    const how =
      error === 'merge_conflict' ? 'conflicted' : `did not pass${failed.length ? `: ${failed.join(', ')}` : ''}`;
    return `It is proved, but did not land, because its merge with ${trunk} ${how}. Merge ${trunk} in, and fix that here.`;
  }
  const who = authority
    ? `${authority === 'task' ? 'its' : 'the standing'} grant lets it land unasked`
    : 'waits for the person to accept it';
  const merging = behind ? ` ${trunk} has moved, so the merge will be proved first.` : '';
  return [`It is proved, and ${who}.${merging}`, ...needsPerson].join('\n');
}

function remarksOn({ grant, authority, needsPerson, queued }: Result): string[] {
  return [
    ...(grant && !authority && !needsPerson.length
      ? ['The person has granted it: once it is proved, "reins land" lands it unasked.']
      : []),
    ...(grant && needsPerson.length ? ['Its grant does not cover that.'] : []),
    ...(queued?.stale
      ? [`It was queued at ${short(queued.commit)}. That is stale now, so queue it again once proved.`]
      : []),
    ...(queued?.position ? [`It is number ${queued.position} in the queue.`] : []),
  ];
}

function verdictOf(result: Result): string {
  const { state, proof, failed, trunk, uncommitted, operation, questions } = result;
  if (operation) return `A ${operation} is under way.`;
  if (questions.length)
    return `${plural(questions.length, 'checkpoint waits', 'checkpoints wait')} for an answer: ${questions.join(', ')}.`;
  const verdicts: Partial<Record<State, string>> = {
    landing: 'A landing has begun and is not finished.',
    unfinished: 'Its set-up has not finished.',
    uncommitted: `${plural(uncommitted.length, 'path is', 'paths are')} not committed. Commit, and then run "reins done":${pathLines(uncommitted)}`,
    empty: 'There is no commit of its own yet. Make the change and commit it.',
    merged: `${trunk} has all its commits.`,
    failed: `"reins done" failed on this commit${failed.length ? `: ${failed.join(', ')}` : ''}. Fix that, and commit.`,
    proved: provedText(result),
  };
  return (
    verdicts[state] ??
    (proof === 'stale' ? 'The last Proof is stale: it does not cover this commit.' : 'This commit has no Proof yet.')
  );
}

export function render(result: Result, style: Style): string {
  const { task, branch, commit, trunk, ahead, behind, tasks, uncommitted } = result;
  const others = tasks.length ? [taskTable(tasks, style)] : [];
  if (branch === trunk) {
    const isLanding = tasks.some(({ state }) => state === 'landing');
    const changes = isLanding
      ? ' A landing is not finished, so do not commit here yet.'
      : uncommitted.length
        ? ` ${plural(uncommitted.length, 'path is', 'paths are')} not committed.`
        : '';
    return [
      `This is the trunk, ${style.bold(trunk)}.${changes}${tasks.length ? '' : ' There are no tasks.'}`,
      ...others,
    ].join('\n\n');
  }
  const heading = [
    ...(task
      ? [
          `${style.bold(task.title)} (task ${task.id}, port ${task.port})`,
          ...(task.brief ? [clip(task.brief, 2000)] : []),
        ]
      : []),
    `${branch ?? 'A detached HEAD'}${commit ? ` at ${short(commit)}` : ''}: ${plural(ahead, 'commit')} ahead of ${trunk}, ${behind} behind.`,
  ];
  return [heading.join('\n'), [verdictOf(result), ...remarksOn(result)].join('\n'), ...others].join('\n\n');
}
