import { ReinsError } from '../../base/errors.ts';
import { redact } from '../../base/redact.ts';
import type { Repository } from '../../git/repository.ts';
import { configAt } from '../config.ts';
import { missingFrom } from '../gate/governance.ts';
import type { Proof } from '../gate/proof.ts';
import { prove } from '../gate/prove.ts';
import { labelOf } from '../gate/report.ts';
import type { JobResult } from '../gate/schedule.ts';
import { requireGuardsKept } from '../guard-check.ts';
import { beginMerge, concludeMerge, conflictError } from '../merge.ts';
import { attemptOn } from '../proving.ts';
import type { Situation } from '../situation.ts';
import { withIntegration } from '../worktree/create.ts';
import { type Identity, idFor } from '../worktree/identity.ts';
import { saveBlocked } from './queue.ts';
import { commandFor, type Submission } from './submission.ts';

/** Whether the submitted commit can become the trunk as it is. */
export async function landsAsItIs(situation: Situation, submission: Submission): Promise<boolean> {
  const { context, home } = situation;
  const { proof, commit, trunk, branch } = submission;
  requireGuardsKept(context, home, proof, trunk, commandFor(situation, submission, 'reins done'));
  if (!home.contains(commit, trunk.commit)) return false;
  return !(await missingFrom(proof, { repository: home, commit, trunk, config: await configAt(home, commit, branch) }))
    .length;
}

async function proveMerge(
  situation: Situation,
  submission: Submission,
  worktree: Repository,
  identity: Identity,
): Promise<Proof> {
  const { context, warnings } = situation;
  const { branch, trunk, proof } = submission;
  const update = commandFor(situation, submission, 'reins update');
  const reproduce = (command: string): string => `${update} && ${command}`;
  const conflicts = await beginMerge(worktree, proof.commit);
  if (conflicts.length)
    throw conflictError(
      `${trunk.name} has moved, and ${branch} now conflicts with it in`,
      conflicts,
      'Nothing has landed.',
      update,
    );
  try {
    const { config, ...merged } = await concludeMerge({
      context,
      worktree,
      identity,
      fresh: true,
      message: `Merge branch '${branch}' into ${trunk.name}`,
      reproduce,
    });
    const commit = worktree.run(['rev-parse', 'HEAD']);
    const attempt = attemptOn({
      context,
      worktree,
      identity,
      config,
      trunk,
      commit,
      branch,
      mode: 'usual',
      submitted: proof,
    });
    const proved = await prove(context, { ...attempt, approvals: proof.approved, reproduce });
    warnings.push(...merged.warnings, ...proved.warnings);
    return proved.proof;
  } catch (error) {
    if (!(error instanceof ReinsError)) throw error;
    const message = `${trunk.name} has moved, and ${error.kind === 'git_failed' ? `Git or a hook refused to commit its merge with ${branch}` : `${branch} did not pass once merged with it`}. Nothing has landed.\n\n${error.message}`;
    throw new ReinsError('integration_failed', error.exitCode, message, update).with({
      ...error.payload,
      cause: error.kind,
    });
  }
}

/** So that status does not go on suggesting the same landing. */
function remember({ worktree, commit, trunk }: Submission, error: unknown): never {
  if (worktree && error instanceof ReinsError && ['merge_conflict', 'integration_failed'].includes(error.kind)) {
    const { jobs = [] } = error.payload as { jobs?: (JobResult & { reproduce: string | null })[] };
    const failed = jobs.filter(({ reproduce }) => reproduce).map(labelOf);
    saveBlocked(worktree.gitDir, {
      commit,
      trunk: trunk.commit,
      error: error.kind,
      failed,
      detail: redact(error.message),
    });
  }
  throw error;
}

/** Proves the submission's merge with the trunk in a worktree of its own, and calls `land` while that still holds the commit. */
export function integrate<T>(
  situation: Situation,
  submission: Submission,
  land: (proof: Proof) => Promise<T>,
): Promise<T> {
  const { context, home, homeConfig, warnings } = situation;
  const order = {
    name: submission.task?.id ?? (idFor(submission.branch) || 'branch'),
    tip: submission.trunk.commit,
    warnings,
  };
  return withIntegration(context, home, homeConfig, order, async (worktree, identity) =>
    land(await proveMerge(situation, submission, worktree, identity).catch((error) => remember(submission, error))),
  );
}
