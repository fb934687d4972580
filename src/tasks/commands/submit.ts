import { refused } from '../../base/errors.ts';
import type { Implementation, Outcome, Style } from '../../base/operation.ts';
import { shellWord } from '../../base/text.ts';
import { short } from '../../git/repository.ts';
import { Acceptance, type Accepted, acceptedText, whatFollows } from '../landing/acceptance.ts';
import type { Coverage } from '../landing/authority.ts';
import { land } from '../landing/land.ts';
import { saveSubmitted, submittedIn } from '../landing/queue.ts';
import { offerOf, type Submission, submissionOf } from '../landing/submission.ts';
import { coverageFor, type Prospect, prospectsOf, type Terms, termsOf } from '../prospects.ts';
import { requireNotLanding } from '../removal.ts';
import { acceptCommand, requireNotMeant, type Situation, situate, unknownTask } from '../situation.ts';
import { type Task, taskCalled, withTask } from '../worktree/records.ts';

interface Entry extends Pick<Prospect, 'authority' | 'needsPerson'> {
  id: string;
  commit: string;
  position: number | null;
}

function taskToQueue({ task, branch }: Submission): Task {
  if (task) return task;
  throw refused(
    'no_task',
    `Only a task can wait in the queue, and ${branch} is a plain branch. The person can land it as it is.`,
    `${acceptCommand({ task: null, branch })} --dry-run`,
  );
}

/** Queuing the same commit again keeps its place. */
async function submit(situation: Situation, terms: Terms, submission: Submission): Promise<Entry & Outcome> {
  const { context, home, warnings } = situation;
  const { commit } = submission;
  const task = taskToQueue(submission);
  const { id, gitDir } = task;
  await withTask(context, home, id, () => {
    // It may have been removed while this waited, and a record written then would bring its folder back.
    if (taskCalled(home, id)?.gitDir !== gitDir) throw unknownTask(id, []);
    requireNotLanding(task);
    if (submittedIn(gitDir)?.commit !== commit)
      saveSubmitted(gitDir, { commit, time: new Date(context.now()).toISOString() });
  });
  const listed = prospectsOf(situation, terms).find((other) => other.id === id);
  const { authority = null, needsPerson = [], queued } = listed ?? {};
  const next = authority ? `reins land ${id}` : 'reins status';
  return { id, commit, position: queued?.position ?? null, authority, needsPerson, warnings, next };
}

const entryText = ({ id, commit, position, authority, needsPerson }: Entry, { green }: Style): string =>
  [
    green(`${id} is ${position ? `number ${position} ` : ''}in the queue, at ${short(commit)}. Nothing has landed.`),
    ...needsPerson,
    authority ? 'A grant covers it, but nothing lands by itself.' : 'It waits for the person to accept it.',
  ].join('\n');

export const queue: Implementation<{ name?: string }, Entry & Outcome> = {
  async run({ name }, context) {
    const situation = await situate(context);
    requireNotMeant(situation, 'queue', name);
    const submission = submissionOf(situation, offerOf(situation, name));
    return submit(situation, await termsOf(situation, submission.trunk), submission);
  },
  render: entryText,
};

function landPreview(situation: Situation, submission: Submission, { authority, needsPerson }: Coverage): string {
  const { branch, commit, trunk } = submission;
  if (authority)
    return `A grant covers ${branch} at ${short(commit)}, so it would land on ${trunk.name}. ${whatFollows(situation, submission)}`;
  const { id } = taskToQueue(submission);
  return [`No grant covers ${id} at ${short(commit)}, so it would wait in the queue.`, ...needsPerson].join('\n');
}

/** It takes no consent, so a client need not ask the person before its agent runs it. */
export const landOrQueue: Implementation<{ name?: string; dryRun: boolean }, Accepted & { queued: Entry | null }> = {
  async run({ name, dryRun }, context) {
    const situation = await situate(context);
    const acceptance = new Acceptance(situation, name, dryRun);
    const result = await acceptance.unlessLanded(async () => {
      const submission = submissionOf(situation, offerOf(situation, acceptance.name));
      const terms = await termsOf(situation, submission.trunk);
      const coverage = coverageFor(situation, terms, submission);
      if (dryRun)
        return acceptance.unchanged(
          landPreview(situation, submission, coverage),
          `reins land${name ? ` ${shellWord(name)}` : ''}`,
        );
      if (coverage.authority) return acceptance.carryOut(submission, () => land(situation, submission, null));
      const { warnings: _, next, ...queued } = await submit(situation, terms, submission);
      return { ...acceptance.unchanged('', next), preview: null, queued };
    });
    return { queued: null, ...result };
  },
  render: (result, style, input) =>
    result.queued ? entryText(result.queued, style) : acceptedText(result, style, input),
};
