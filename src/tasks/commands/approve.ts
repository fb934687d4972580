import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { oneLine, plural } from '../../base/text.ts';
import { requireCommit, statusOf } from '../../git/status.ts';
import { configAt } from '../config.ts';
import { decisionNow } from '../decision.ts';
import { planGate } from '../gate/plan.ts';
import { approvalsOn, saveApprovals } from '../gate/proof.ts';
import { guardExceptions } from '../guard-check.ts';
import { judgingTrunk } from '../judging-trunk.ts';
import { ciTrunk, situate } from '../situation.ts';

interface Input {
  trunk?: string;
  dryRun: boolean;
  yes: boolean;
}

interface Result extends Outcome {
  changes: { name: string; change: string }[];
  approved: boolean;
}

const listing = ({ changes }: Pick<Result, 'changes'>): string =>
  ['This branch:', ...changes.map(({ change }) => `  ${oneLine(change)}`)].join('\n');

export async function run({ trunk: named, dryRun, yes }: Input, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { here, warnings } = situation;
  const status = statusOf(here);
  const [commit, { branch }] = [requireCommit(status), status];
  const trunk = await judgingTrunk(situation, branch, named ?? ciTrunk(context));
  const candidate = { repository: here, commit, trunk, config: await configAt(here, commit, branch ?? 'HEAD') };
  const plan = await planGate(candidate, approvalsOn(here, branch));
  const changes = [...plan.changes, ...guardExceptions(context, candidate)];
  const result = { changes: changes.map(({ name, change }) => ({ name, change })), warnings };
  const question = `Allow ${plural(changes.length, 'exception')} to the checks and guards of ${trunk.name}, which then no longer hold this branch back?`;
  const approved =
    changes.length > 0 &&
    !dryRun &&
    (await consent(context, { yes, preview: listing(result), question, next: 'reins done approve --dry-run' }));
  if (approved)
    saveApprovals(
      here,
      branch,
      changes.map((change) => ({ ...change, ...decisionNow(context) })),
    );
  return { ...result, approved, next: dryRun && changes.length ? 'reins done approve' : 'reins done' };
}

export function render(result: Result, _style: Style, { yes, dryRun }: Input): string {
  if (!result.changes.length)
    return "The commits of this branch drop or change none of the trunk's checks and break none of its guards, so there is nothing to approve.";
  const outcome = result.approved
    ? 'Approved. The Proof will say so. A further change to one of these needs a new approval.'
    : 'Nothing was approved.';
  const wasAsked = !yes && !dryRun;
  return wasAsked ? outcome : `${listing(result)}\n\n${outcome}`;
}
