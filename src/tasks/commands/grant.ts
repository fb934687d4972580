import { consent } from '../../base/consent.ts';
import { refused } from '../../base/errors.ts';
import type { Implementation, Outcome } from '../../base/operation.ts';
import { PATHS } from '../../config/ownership.ts';
import { localTime } from '../../history/describe.ts';
import { type Deciding, decisionNow, unchangedText } from '../decision.ts';
import { endGrant, saveGrant, withGrants } from '../landing/grant.ts';
import { type Prospect, prospectsOf, termsOf, unspentGrant } from '../prospects.ts';
import { requireNotLanding } from '../removal.ts';
import { chooseTask, requirePresent, type Situation, situate, trunkOf } from '../situation.ts';
import { type Task, tasksOf, withTask } from '../worktree/records.ts';

interface Result extends Outcome {
  id: string;
  preview: string;
}

const stepFrom = ({ task }: Situation, id: string): string =>
  task?.id === id ? 'reins status' : 'reins worktree list';

function grantable(situation: Situation, name: string | undefined): Task {
  const task = chooseTask(situation, tasksOf(situation.home), name);
  requirePresent(task);
  requireNotLanding(task);
  return task;
}

type Granted = Result & Pick<Prospect, 'authority' | 'needsPerson'> & { granted: boolean };

function outlook({ id, authority, needsPerson }: Granted): string {
  if (authority) return `It is proved, so "reins land ${id}" lands it unasked.`;
  if (!needsPerson.length) return 'Once it is proved, "reins land" lands it unasked.';
  return ['No grant covers it as it stands:', ...needsPerson.map((why) => `  ${why}`)].join('\n');
}

export const grant: Implementation<Deciding, Granted> = {
  async run({ name, dryRun, yes }, context) {
    const situation = await situate(context);
    const { home, warnings } = situation;
    const { id, branch, started } = grantable(situation, name);
    const preview = [
      `${branch} may land on ${trunkOf(situation).name} once, unasked, when it is proved. That includes commits not yet made.`,
      `An unmet checkpoint, a looser limit, or a change to ${PATHS.config} or the shared notes still needs you.`,
    ].join('\n');
    const [command, result] = [
      `reins grant ${id}`,
      { granted: false, id, preview, authority: null, needsPerson: [], warnings },
    ];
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
    const tasks = prospectsOf(situation, await termsOf(situation, trunkOf(situation)));
    const { authority = null, needsPerson = [], next } = tasks.find((task) => task.id === id) ?? {};
    const isProved = authority || needsPerson.length;
    return { ...result, granted: true, authority, needsPerson, next: (isProved && next) || stepFrom(situation, id) };
  },
  render: (result, { green }, input) =>
    result.granted
      ? `${green(`Granted ${result.id}.`)} ${outlook(result)}\n"reins revoke ${result.id}" takes the grant back.`
      : unchangedText(result.preview, input.dryRun),
};

export const revoke: Implementation<Deciding, Result & { revoked: boolean; hadGrant: boolean }> = {
  async run({ name, dryRun, yes }, context) {
    const situation = await situate(context);
    const { home, warnings } = situation;
    const task = chooseTask(situation, tasksOf(home), name);
    const { id, gitDir } = task;
    const given = unspentGrant(situation, task);
    const preview = given
      ? `${id} loses the grant that it was given at ${localTime(given.time)}.`
      : `${id} has no grant.`;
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
    return result.hadGrant ? unchangedText(result.preview, input.dryRun) : result.preview;
  },
};
