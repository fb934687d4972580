import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { redact } from '../../base/redact.ts';
import { oneLine, plural } from '../../base/text.ts';
import { openRepository, short } from '../../git/repository.ts';
import { requireCommit, requireSettled, statusOf } from '../../git/status.ts';
import { applyFetchMapping, planFetchMapping } from '../../setup/fetch-mapping.ts';
import { sweepExpired } from '../../setup/index.ts';
import type { Attempt } from '../gate/attempt.ts';
import type { Proof } from '../gate/proof.ts';
import { prove, requireClean, standingProof } from '../gate/prove.ts';
import { proofText } from '../gate/report.ts';
import { recoverLimits } from '../gate/standards/limit-commit.ts';
import { judgingTrunk } from '../judging-trunk.ts';
import { coverageFor, termsOf } from '../prospects.ts';
import { attemptOn } from '../proving.ts';
import { ciTrunk, ownConfig, type Situation, situate } from '../situation.ts';
import type { Trunk } from '../trunk.ts';

interface Input {
  rerun: boolean;
  ci: boolean;
  trunk?: string;
  met: string[];
  unmet: string[];
  why: string[];
}

interface Result extends Outcome {
  proof: Proof;
  /** Nothing was run, because the commit had this Proof already. */
  reused: boolean;
  /** The Proof is on record, so that accept can use it. */
  recorded: boolean;
}

function answersOf({ met, unmet, why, ci }: Input): Attempt['answers'] {
  const usage = (message: string): Error => failed('usage', message, 'reins done --help');
  if (why.length !== unmet.length) throw usage('Each --unmet NAME takes one --why TEXT, in the same order.');
  const answers = [
    ...[...new Set(met)].map((name) => ({ name, why: null })),
    ...unmet.map((name, index) => ({ name, why: redact(why[index] ?? '') })),
  ];
  if (ci && answers.length) throw usage('--ci keeps nothing, so it takes no answers.');
  const twice = answers.find(({ name }, index) => answers.findIndex((other) => other.name === name) < index);
  if (twice) throw usage(`The checkpoint ${oneLine(twice.name)} is given two answers.`);
  return answers;
}

function modeOf({ ci, rerun }: Input): Attempt['mode'] {
  if (ci) return 'ci';
  return rerun ? 'rerun' : 'usual';
}

async function landingStep(situation: Situation, trunk: Trunk, branch: string | null, proof: Proof): Promise<string> {
  const canLand = branch !== null && trunk.ref.startsWith('refs/heads/');
  if (!canLand) return 'reins proof show --format markdown';
  const { authority } = coverageFor(situation, await termsOf(situation, trunk), { proof, task: situation.task });
  return authority ? 'reins land' : 'reins accept';
}

export async function run(input: Input, context: Context): Promise<Result> {
  const answers = answersOf(input);
  // This may put reins.toml back, so it comes before the settings are read.
  const recovered = await recoverLimits(openRepository(context));
  const situation = await situate(context);
  const { here, task, warnings } = situation;
  warnings.unshift(...recovered);
  const status = statusOf(here);
  const [commit, branch, mode] = [requireCommit(status), status.branch, modeOf(input)];
  const config = await ownConfig(situation);
  const trunk = await judgingTrunk(situation, branch, input.trunk ?? (input.ci ? ciTrunk(context) : undefined));
  const subject = { context, worktree: here, identity: task ?? null, commit, branch, config, trunk, mode };
  const attempt = { ...attemptOn(subject), answers };
  const standing = await standingProof(attempt);
  requireSettled(here);
  requireClean(status);
  if (!standing) await sweepExpired(context);
  const { proof, reused, ...proved } = standing ?? (await prove(context, attempt));
  if (input.ci) return { proof, reused, recorded: false, warnings: [...warnings, ...proved.warnings], next: null };

  const counts = here.run(['rev-list', '--count', '--left-right', `${trunk.commit}...${commit}`, '--']);
  const [behind = 0, ahead = 0] = counts.split('\t').map(Number);
  if (behind && ahead)
    warnings.push(
      `${trunk.name} has ${plural(behind, 'commit')} that this branch lacks. accept will prove the merge; "reins update" merges now.`,
    );
  if (config.repository.proof_notes_mode === 'fetch')
    warnings.push(...applyFetchMapping(here, here.env, planFetchMapping(here, here.env, true)));
  const next = ahead ? await landingStep(situation, trunk, branch, proof) : 'reins status';
  return { proof, reused, recorded: true, warnings: [...warnings, ...proved.warnings], next };
}

export function render({ proof, reused, recorded }: Result, style: Style): string {
  if (reused)
    return `${style.green(`${short(proof.commit)} has a current Proof, so nothing was run.`)} "reins proof show" prints it.`;
  const verdict = recorded ? 'Every check passed.' : 'Every check passed. With --ci, no Proof is kept.';
  if (recorded && proof.checkChanges.length)
    return `${proofText(proof, style)}\n\nThe checks passed, but this branch changes them, so only the person can land it.`;
  return `${proofText(proof, style, recorded ? 'Proof' : 'Checks')}\n\n${style.green(verdict)}`;
}
