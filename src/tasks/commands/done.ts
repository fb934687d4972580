import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { redact } from '../../base/redact.ts';
import { oneLine, plural } from '../../base/text.ts';
import { requireCommit, requireSettled, statusSoon, type TreeStatus } from '../../git/status.ts';
import { applyFetchMapping, planFetchMapping } from '../../setup/fetch-mapping.ts';
import { sweepExpired } from '../../setup/index.ts';
import { branchOf } from '../checkouts.ts';
import { branchPrefix } from '../config.ts';
import {
  type Attempt,
  type Proof,
  proofText,
  prove,
  recoverLimits,
  requireClean,
  standingProof,
} from '../gate/index.ts';
import { judgingTrunk } from '../judging-trunk.ts';
import type { Basis, LastAnswer } from '../last-answer.ts';
import { coverageFor, termsOf } from '../prospects.ts';
import { attemptOn } from '../proving.ts';
import { ciTrunk, ownConfig, situate } from '../situation.ts';

export interface Input {
  rerun: boolean;
  ci: boolean;
  trunk?: string;
  met: string[];
  unmet: string[];
  why: string[];
}

export interface Result extends Outcome {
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

/** Everything that does not need the working tree is done while Git is still looking at that. */
export async function run(
  input: Input,
  context: Context,
  awaitStatus: () => Promise<TreeStatus>,
  last: LastAnswer<Result> | null,
): Promise<Result> {
  const { rerun, ci, trunk: named } = input;
  const answers = answersOf(input);
  const situation = await situate(context);
  const { here, task, warnings } = situation;
  const recovered = await recoverLimits(here);
  if (recovered.length) {
    // The settings and the status were read before that.
    const result = await run(input, context, statusSoon(here), null);
    return { ...result, warnings: [...recovered, ...result.warnings] };
  }
  const [commit, branch] = [requireCommit({ commit: here.commitOf('HEAD') }), branchOf(here)];
  const config = await ownConfig(situation);
  const trunk = await judgingTrunk(situation, branch, named ?? (ci ? ciTrunk(context) : undefined));
  const mode = ci ? 'ci' : rerun ? 'rerun' : 'usual';
  const subject = { context, worktree: here, identity: task ?? null, commit, branch, config, trunk, mode } as const;
  const attempt = { ...attemptOn(subject), answers };
  const standing = await standingProof(attempt);
  const counts = here.run(['rev-list', '--count', '--left-right', `${trunk.commit}...${commit}`, '--']);
  const [behind = 0, ahead = 0] = counts.split('\t').map(Number);

  const status = await awaitStatus();
  requireSettled(here);
  requireClean(status);
  if (status.commit !== commit) throw failed('head_moved', 'HEAD moved while reins was looking at it.', 'reins done');
  if (!standing) await sweepExpired(context);
  const { proof, reused, ...proved } = standing ?? (await prove(context, attempt));
  if (behind && ahead && !ci)
    warnings.push(
      `${trunk.name} has ${plural(behind, 'commit')} that this branch lacks. accept will prove the merge; "reins update" merges now.`,
    );
  if (config.repository.proof_notes_mode === 'fetch' && !ci)
    warnings.push(...applyFetchMapping(here, here.env, planFetchMapping(here, here.env, true)));
  const canLand = branch !== null && trunk.ref.startsWith('refs/heads/');
  let next = ci ? null : ahead ? 'reins proof show --format markdown' : 'reins status';
  if (!ci && ahead && canLand)
    next = coverageFor(situation, await termsOf(situation, trunk), { proof, task }).authority
      ? 'reins land'
      : 'reins accept';
  const result = { proof, reused, recorded: !ci, warnings: [...warnings, ...proved.warnings], next };
  const search: Basis['search'] = [situation.homeConfig.repository.trunk ?? null, branchPrefix(situation.homeConfig)];
  // A warning of the gate's may be about something that the next run should try again.
  if (!proved.warnings.length) last?.keep({ commit, branch, trunk, search }, { ...result, reused: true });
  return result;
}

export const render = ({ proof, recorded }: Result, style: Style): string =>
  `${proofText(proof, style, recorded ? 'Proof' : 'Checks')}\n\n${style.green(`Every check passed.${recorded ? '' : ' With --ci, no Proof is kept.'}`)}`;
