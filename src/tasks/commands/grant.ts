import { consent } from '../../base/consent.ts';
import { refused } from '../../base/errors.ts';
import type { Implementation, Outcome } from '../../base/operation.ts';
import { PATHS } from '../../base/ownership.ts';
import { type Task, tasksOf, withTask } from '../../worktree/index.ts';
import { decisionNow } from '../decision.ts';
import { endGrant, saveGrant, withGrants } from '../landing/grant.ts';
import { unspentGrant } from '../prospects.ts';
import { requireNotLanding } from '../removal.ts';
import { chooseTask, type Situation, situate, trunkOf } from '../situation.ts';

interface Input {
  name?: string;
  dryRun: boolean;
  yes: boolean;
}

interface Result extends Outcome {
  id: string;
  preview: string;
}

const unchanged = ({ preview }: Result, { dryRun }: Input): string =>
  dryRun ? `${preview}\n\nThis is a preview. Nothing was changed.` : 'Nothing was changed.';

const stepFrom = ({ task }: Situation, id: string): string =>
  task?.id === id ? 'reins status' : 'reins worktree list';

function grantable(situation: Situation, name: string | undefined): Task {
  const task = chooseTask(situation, tasksOf(situation.home), name);
  if (!task.present)
    throw refused(
      'broken_worktree',
      `The worktree of ${task.id} is not at ${task.root} any more.`,
      'reins worktree prune',
    );
  requireNotLanding(task);
  return task;
}

export const grant: Implementation<Input, Result & { granted: boolean }> = {
  async run({ name, dryRun, yes }, context) {
    const situation = await situate(context);
    const { home, warnings } = situation;
    const { id, branch, started } = grantable(situation, name);
    const preview = [
      `${branch} may land on ${trunkOf(situation).name} once, unasked, when it is proved. That includes commits not yet made.`,
      `An unmet checkpoint, a looser limit, or a change to ${PATHS.config} or the shared notes still needs you.`,
    ].join('\n');
    const [command, result] = [`reins grant ${id}`, { granted: false, id, preview, warnings }];
    if (dryRun) return { ...result, next: command };
    const question = `Let ${id} land without asking you?`;
    if (!(await consent(context, { yes, preview, question, next: `${command} --dry-run` })))
      return { ...result, next: null };
    await withTask(context, home, id, () => {
      const task = grantable(situation, id);
      if (task.started !== started)
        throw refused('submission_changed', `${id} is now another task of the same name.`, `${command} --dry-run`);
      saveGrant(task.gitDir, decisionNow(context));
    });
    return { ...result, granted: true, next: stepFrom(situation, id) };
  },
  render: (result, { green }, input) =>
    result.granted
      ? `${green(`Granted ${result.id}.`)} Once it is proved, "reins land" lands it unasked. "reins revoke" takes that back.`
      : unchanged(result, input),
};

export const revoke: Implementation<Input, Result & { revoked: boolean; hadGrant: boolean }> = {
  async run({ name, dryRun, yes }, context) {
    const situation = await situate(context);
    const { home, warnings } = situation;
    const task = chooseTask(situation, tasksOf(home), name);
    const { id, gitDir } = task;
    const given = unspentGrant(situation, task);
    const preview = given ? `${id} loses the grant that it was given at ${given.time}.` : `${id} has no grant.`;
    const [command, result] = [`reins revoke ${id}`, { revoked: false, hadGrant: !!given, id, preview, warnings }];
    if (!given) return { ...result, next: stepFrom(situation, id) };
    if (dryRun) return { ...result, next: command };
    const question = `Revoke the grant to ${id}?`;
    if (!(await consent(context, { yes, preview, question, next: `${command} --dry-run` })))
      return { ...result, next: null };
    // Not the task's lock, which a landing holds for as long as its jobs run.
    await withGrants(situation, () => {
      if (!unspentGrant(situation, task))
        throw refused(
          'grant_ended',
          `The grant to ${id} has ended meanwhile: the task has landed, or somebody else revoked it.`,
          'reins worktree list',
        );
      endGrant(gitDir);
    });
    return { ...result, revoked: true, next: stepFrom(situation, id) };
  },
  render(result, { green }, input) {
    if (result.revoked) return green(`Revoked the grant to ${result.id}.`);
    return result.hadGrant ? unchanged(result, input) : result.preview;
  },
};
