import type { Context } from '../../base/context.ts';
import { requireCommit, statusOf } from '../../base/git-status.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { type Proof, proofText, requireClean } from '../../gate/index.ts';
import { judgingTrunk } from '../judging-trunk.ts';
import { proveCheckout } from '../proving.ts';
import { ciTrunk, ownConfig, situate } from '../situation.ts';

interface Input {
  rerun: boolean;
  ci: boolean;
  trunk?: string;
}

interface Result extends Outcome {
  proof: Proof;
  /** Nothing was run, because the commit had this Proof already. */
  reused: boolean;
  /** The Proof is on record, so that accept can use it. */
  recorded: boolean;
}

export async function run({ rerun, ci, trunk: named }: Input, context: Context): Promise<Result> {
  const situation = await situate(context);
  const { here, task, warnings } = situation;
  const status = statusOf(here);
  const commit = requireCommit(status);
  requireClean(status);
  const config = await ownConfig(situation);
  const trunk = await judgingTrunk(situation, status.branch, named ?? (ci ? ciTrunk(context) : undefined));
  const mode = ci ? 'ci' : rerun ? 'rerun' : 'usual';
  const { proof, reused, ...proved } = await proveCheckout({
    context,
    worktree: here,
    identity: task ?? null,
    config,
    trunk,
    mode,
    status,
  });
  const [behind = 0, ahead = 0] = here
    .run(['rev-list', '--count', '--left-right', `${trunk.commit}...${commit}`, '--'])
    .split('\t')
    .map(Number);
  if (behind && ahead && !ci)
    warnings.push(
      `${trunk.name} has ${plural(behind, 'commit')} that this branch lacks. accept will prove the merge; "reins update" merges now.`,
    );
  const canLand = status.branch !== null && trunk.ref.startsWith('refs/heads/');
  const next = ci ? null : !ahead ? 'reins status' : canLand ? 'reins accept' : 'reins proof show --format markdown';
  return { proof, reused, recorded: !ci, warnings: [...warnings, ...proved.warnings], next };
}

export function render({ proof, reused, recorded }: Result, style: Style): string {
  const verdict = reused
    ? 'Nothing has changed since this Proof, so nothing was run.'
    : recorded
      ? 'Every check passed.'
      : 'Every check passed. With --ci, no Proof is kept.';
  return `${proofText(proof, style)}\n\n${style.green(verdict)}`;
}
