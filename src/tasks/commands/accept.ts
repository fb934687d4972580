import { branchOf } from '../../base/checkouts.ts';
import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { pathLines } from '../../base/git-status.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { short } from '../../base/repository.ts';
import { branchPrefix } from '../../base/task-config.ts';
import { plural, shellWord } from '../../base/text.ts';
import { proofText } from '../../gate/index.ts';
import { idFor } from '../../worktree/index.ts';
import { decisionNow } from '../decision.ts';
import type { Landed } from '../landing/finish.ts';
import { landsAsItIs } from '../landing/integrate.ts';
import { finishEarlier, hasUnfinished, inTurn, land, landedBefore, type Wanted } from '../landing/land.ts';
import { type Submission, submissionOf } from '../landing/submission.ts';
import { whatGoes } from '../removal.ts';
import { goTo, type Situation, situate, trunkOf } from '../situation.ts';

interface Input {
  name?: string;
  dryRun: boolean;
  yes: boolean;
}

interface Result extends Outcome {
  landed: boolean;
  trunk: string;
  /** The commit that landed; null if none did. */
  commit: string | null;
  /** An earlier run moved the trunk, and this one at most finished its work. */
  resumed: boolean;
  landings: Landed[];
  /** What would happen, if nothing did. */
  preview: string | null;
}

async function previewOf(situation: Situation, submission: Submission): Promise<string> {
  const { proof, trunk, task, branch } = submission;
  const how = (await landsAsItIs(situation, submission))
    ? `${trunk.name} moves forward to this commit.`
    : `${trunk.name} has moved since, so the merge is proved in a worktree of its own first, and lands only if it passes.`;
  const after = task
    ? `Then these are removed:\n${whatGoes(situation.home, task, true)}`
    : `The branch ${branch} stays.`;
  return [proofText(proof), `${how} ${after}`].join('\n\n');
}

/** With no name, a checkout's own branch is meant; on the trunk, every landing that was cut short. */
function wantedBy({ here, task: current }: Situation, name: string | undefined, trunk: string): Wanted {
  if (name) return (task, branch) => branch === name || task === idFor(name);
  if (current) return (task) => task === current.id;
  const own = branchOf(here);
  return (_, branch) => own === trunk || branch === own;
}

export async function run({ name, dryRun, yes }: Input, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { home, homeConfig, task, warnings } = situation;
  const trunk = trunkOf(situation).name;
  const wanted = wantedBy(situation, name, trunk);
  const again = `reins accept${name ? ` ${shellWord(name)}` : ''}`;
  const unchanged = (preview: string, next: string | null): Result => ({
    landed: false,
    trunk,
    commit: null,
    resumed: false,
    landings: [],
    preview,
    warnings,
    next,
  });
  const landed = (landings: Landed[], resumed: boolean): Result => {
    const isGone = landings.some((landing) => landing.removed && landing.task === task?.id);
    return {
      landed: true,
      trunk,
      commit: landings.at(-1)?.commit ?? null,
      resumed,
      landings,
      preview: null,
      warnings,
      next: isGone ? goTo(home.root) : 'reins status',
    };
  };
  const completed = (given: string | undefined): Landed[] =>
    [given && landedBefore(situation, given, branchPrefix(homeConfig))].filter((found) => !!found) as Landed[];

  // Consent to a landing that has moved the trunk is in its journal, so finishing it needs none.
  const earlier = async (): Promise<Result | null> => {
    if (hasUnfinished(situation, wanted)) {
      if (dryRun)
        return unchanged(
          'An earlier landing was cut short. accept finishes it if it moved the trunk, and otherwise starts again.',
          again,
        );
      const finished = await inTurn(situation, () => finishEarlier(situation, wanted));
      if (finished.length) return landed(finished, true);
    }
    const before = completed(name ?? task?.id);
    return before.length ? landed(before, true) : null;
  };
  const resumed = await earlier();
  if (resumed) return resumed;

  let submission: Submission;
  let preview: string;
  try {
    submission = submissionOf(situation, name);
    preview = yes && !dryRun ? '' : await previewOf(situation, submission);
  } catch (error) {
    // Another accept may have landed the task, or begun to remove it, while this one was looking at it.
    const overtaken = await earlier();
    if (overtaken) return overtaken;
    throw error;
  }
  const { branch, proof } = submission;
  if (dryRun) return unchanged(preview, again);
  if (!(await consent(context, { yes, preview, question: `Land ${branch} on ${trunk}?`, next: `${again} --dry-run` })))
    return unchanged(preview, null);
  const authority = decisionNow(context);
  warnings.push(...proof.checkChanges.map((change) => `${branch} ${change}.`));
  return inTurn(situation, async () => {
    // The same task may have been accepted twice at once.
    const finished = await finishEarlier(situation, wanted);
    const meanwhile = finished.length ? finished : completed(submission.task?.id);
    return meanwhile.length ? landed(meanwhile, true) : landed([await land(situation, submission, authority)], false);
  });
}

export function render({ trunk, landings, resumed, preview }: Result, { green }: Style, { dryRun }: Input): string {
  if (preview !== null) return dryRun ? `${preview}\n\nThis is a preview. Nothing has landed.` : 'Nothing has landed.';
  const told = landings.map(({ task, commit, integrated, removed, ignored }) =>
    [
      green(
        `${task ?? 'The branch'} ${resumed ? 'had' : 'has'} landed on ${trunk} as ${short(commit)}${resumed ? ' already' : ''}.`,
      ),
      ...(integrated ? [`${trunk} had moved, so that is a merge, which was proved first.`] : []),
      ...(removed ? ['Its worktree and branch are removed.'] : []),
      ...(ignored.length
        ? [`${plural(ignored.length, 'ignored path')} that set-up had not made went with them:${pathLines(ignored)}`]
        : []),
    ].join('\n'),
  );
  return told.join('\n\n');
}
