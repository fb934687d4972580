import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import { oneLine, shellWord } from '../../base/text.ts';
import { requireCommit, statusOf, uncommitted } from '../../git/status.ts';
import { branchOf } from '../checkouts.ts';
import { howToAnswer, questionText, type Shown, shown } from '../gate/checkpoints/report.ts';
import { questionsOn } from '../gate/governance.ts';
import { rulesFor } from '../gate/plan.ts';
import { judgingTrunk } from '../judging-trunk.ts';
import { ownConfig, situate } from '../situation.ts';

interface Result extends Outcome {
  trunk: string;
  /** Those that the branch's commits match. */
  checkpoints: Shown[];
  /** The names of the trunk's others. */
  unmatched: string[];
}

const isOpen = ({ state }: Shown): boolean => state === 'open';

export async function run({ trunk: named }: { trunk?: string }, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { here, warnings } = situation;
  const status = statusOf(here);
  const trunk = await judgingTrunk(situation, branchOf(here), named);
  const candidate = { repository: here, commit: requireCommit(status), trunk, config: await ownConfig(situation) };
  const { all, questions } = questionsOn(candidate, await rulesFor(candidate));
  const names = all.map(({ name }) => name);
  const checkpoints = questions.map(shown);
  const added = Object.keys(candidate.config.checkpoints).filter((name) => !names.includes(name));
  if (added.length) warnings.push(`Checkpoints apply once they are on ${trunk.name}, which lacks ${added.join(', ')}.`);
  if (all.length && uncommitted(status).length) warnings.push('Uncommitted changes are not counted.');
  // Like consent, an answer is never the next step: whoever follows those in turn would give it unread.
  const next = checkpoints.some(isOpen)
    ? `git diff ${shellWord(`${trunk.ref.replace(/^refs\/(?:heads|remotes)\//, '')}...`)}`
    : `reins done${named ? ` --trunk ${shellWord(named)}` : ''}`;
  return {
    trunk: trunk.name,
    checkpoints,
    unmatched: names.filter((name) => !checkpoints.some((matched) => matched.name === name)),
    warnings,
    next: all.length ? next : 'reins status',
  };
}

export function render({ trunk, checkpoints, unmatched }: Result): string {
  if (!checkpoints.length && !unmatched.length)
    return `${trunk} has no [checkpoints]. A checkpoint is a question that the agent must answer about some kinds of change:\n\n  [checkpoints.migrations]\n  paths = ["db/migrations/"]\n  question = "Can each migration be rolled back?"`;
  const open = checkpoints.filter(isOpen);
  return [
    ...checkpoints.map(questionText),
    ...(unmatched.length ? [`Not matched by this change: ${unmatched.map(oneLine).join(', ')}.`] : []),
    ...(open.length ? [howToAnswer(open)] : []),
  ].join('\n\n');
}
