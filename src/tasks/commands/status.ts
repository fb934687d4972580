import type { Context } from '../../base/context.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { clip, plural } from '../../base/text.ts';
import { short } from '../../git/repository.ts';
import { pathLines, unfinishedOperation } from '../../git/status.ts';
import { openQuestions } from '../gate/checkpoints/answers.ts';
import { hasGate } from '../gate/plan.ts';
import { type Prospect, type Prospective, prospectOf, prospectsOf, termsOf } from '../prospects.ts';
import { goTo, ownConfig, type Situation, situate, trunkOf } from '../situation.ts';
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

function nextStep({ home }: Situation, result: Omit<Result, 'next'>): string {
  const { state, branch, trunk, task, operation } = result;
  if (branch === trunk) return nextFor(result.tasks);
  if (operation) return operation === 'merge' ? 'reins update' : 'git status';
  if (task && state === 'unfinished') return `${goTo(home.root)} && reins start --name ${task.id}`;
  if (!branch && state === 'proved') return 'git switch --create NAME';
  if (result.questions.length) return 'reins checkpoints';
  if (result.blocked) return 'reins update';
  if (result.authority) return 'reins land';
  return NEXT[state] ?? 'reins done';
}

async function leftoverWarnings({ home }: Situation, tasks: Prospective[]): Promise<string[]> {
  const warnings: string[] = [];
  const unlisted = allPending(home).filter(({ id }) => !tasks.some((listed) => listed.id === id));
  for (const { id, path } of unlisted)
    if (await ifIdle(home, id, () => true))
      warnings.push(`A command that was cut short left ${path} behind. "reins worktree prune" clears it away.`);
  return warnings;
}

export async function run(_: object, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { here, task, warnings } = situation;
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
  if (!task) warnings.push(...(await leftoverWarnings(situation, tasks)));

  const about = task ? { id: task.id, title: task.title, brief: task.brief, port: task.port } : null;
  const result = {
    ...standing,
    ...prospect,
    trunk: trunk.name,
    path: here.root,
    task: about,
    operation,
    questions,
    tasks,
    warnings,
  };
  return { ...result, next: nextStep(situation, result) };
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

function trunkText({ trunk, tasks, uncommitted }: Result, { bold }: Style): string {
  const sentences = [`This is the trunk, ${bold(trunk)}.`];
  if (tasks.some(({ state }) => state === 'landing'))
    sentences.push('A landing is not finished, so do not commit here yet.');
  else if (uncommitted.length) sentences.push(`${plural(uncommitted.length, 'path is', 'paths are')} not committed.`);
  if (!tasks.length) sentences.push('There are no tasks.');
  return sentences.join(' ');
}

export function render(result: Result, style: Style): string {
  const { task, branch, commit, trunk, ahead, behind, tasks } = result;
  const others = tasks.length ? [taskTable(tasks, style)] : [];
  if (branch === trunk) return [trunkText(result, style), ...others].join('\n\n');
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
