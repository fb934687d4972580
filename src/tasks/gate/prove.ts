import type { Context, Env } from '../../base/context.ts';
import { failed, ReinsError, refused } from '../../base/errors.ts';
import { withLock } from '../../base/lock.ts';
import { version } from '../../base/package.ts';
import { redact } from '../../base/redact.ts';
import { plural } from '../../base/text.ts';
import { TASK_STATE } from '../../config/task-ownership.ts';
import { type Repository, short } from '../../git/repository.ts';
import { hiddenEdits, pathLines, requireSettled, statusOf, type TreeStatus, uncommitted } from '../../git/status.ts';
import { failsFast } from '../config.ts';
import type { Attempt } from './attempt.ts';
import { answerCheckpoints, differFrom, requireKnown } from './checkpoints/answering.ts';
import { type Check, checksOf, unproved } from './checks.ts';
import { adviceOn } from './failure-advice.ts';
import {
  changedCheckpoints,
  matchesIn,
  missingFrom,
  requireApproved,
  trunkCheckpoints,
  unmeasured,
  weakenedBy,
} from './governance.ts';
import { attachNote, removeNote } from './notes.ts';
import { type GatePlan, planGate, sizeOf } from './plan.ts';
import {
  type LimitProposal,
  lastFailure,
  type Measurement,
  type Proof,
  recordOf,
  saveFailure,
  saveProof,
  someOf,
} from './proof.ts';
import { jobFailure, labelOf, TRUNK_RULE } from './report.ts';
import { Passes } from './reuse.ts';
import { hasFailed, hasPassed, type JobResult, jobEnv, runChecks } from './schedule.ts';
import { standardsOf } from './standards/definition.ts';
import type { Measured } from './standards/measure.ts';
import { Meter } from './standards/meter.ts';
import { proposalsIn, requireProposed, weakenedError } from './standards/proposals.ts';
import { breachError, isBreached } from './standards/report.ts';

export interface Proved {
  proof: Proof;
  reused: boolean;
  warnings: string[];
}

export function requireClean(status: TreeStatus): void {
  const paths = uncommitted(status);
  if (!paths.length) return;
  throw refused(
    'dirty_tree',
    `A Proof is of one exact commit, and ${plural(paths.length, 'path is', 'paths are')} not committed:${pathLines(paths)}\n` +
      'Commit, ignore or remove them. "reins prepare" and "reins test" work on uncommitted changes.',
    'git status',
  ).with({ paths });
}

function requireNothingHidden(repository: Repository): void {
  const paths = hiddenEdits(repository);
  if (!paths.length) return;
  throw refused(
    'dirty_tree',
    `These files differ from the commit, and Git was told not to show it:${pathLines(paths)}\n` +
      'Unmark them with "git update-index --no-assume-unchanged" or "--no-skip-worktree", then commit or restore them.',
  ).with({ paths });
}

/** This clone's Proof of a commit, unless another release made it. */
export function currentProof(repository: Repository, commit: string): Proof | null {
  const proof = recordOf(repository, commit)?.proof;
  return proof?.reins === version() ? proof : null;
}

/** A note that cannot be written does not undo a pass. The next run tries again. */
async function record(repository: Repository, proof: Proof): Promise<string[]> {
  try {
    await attachNote(repository, proof);
  } catch (error) {
    if (!(error instanceof ReinsError)) throw error;
    saveProof(repository, proof, false);
    return [`The Proof could not be attached as a note. ${error.message}`];
  }
  saveProof(repository, proof, true);
  return [];
}

/** The Proof that stands for this commit, if any. It does not look at the working tree. */
export async function standingProof(attempt: Attempt): Promise<Proved | null> {
  const { repository, commit, trunk, config, mode, answers, submitted } = attempt;
  const proof = mode === 'usual' && !submitted ? currentProof(repository, commit) : null;
  if (!proof || differFrom(answers, proof)) return null;
  if (attempt.approvals.some(({ change, time }) => time >= proof.time && proof.checkChanges.includes(change)))
    return null;
  // Against the same trunk there is no need to ask Git, and only a reins.toml that it ignores can have changed.
  const missing =
    proof.trunk.commit === trunk.commit
      ? [
          ...unproved(
            checksOf(config).filter(({ when }) => !when),
            proof.jobs,
          ),
          ...unmeasured(standardsOf(config), proof),
        ]
      : await missingFrom(proof, attempt);
  if (missing.length || (proof.trunk.commit !== trunk.commit && !(await attempt.stillHolds(proof)))) return null;
  return { proof, reused: true, warnings: recordOf(repository, commit)?.noted ? [] : await record(repository, proof) };
}

/** Jobs that ran on anything but the commit prove nothing about it. `by` is the job that has just run alone. */
function requireUnchanged({ repository, commit }: Attempt, by?: Check): void {
  const status = statusOf(repository);
  if (status.commit !== commit)
    throw failed(
      'head_moved',
      `HEAD moved away from ${short(commit)} while the jobs ran, so they prove neither commit.`,
      'reins done',
    );
  const paths = [...uncommitted(status), ...(by ? [] : hiddenEdits(repository))];
  if (!paths.length) return;
  const [kind, what, advice] =
    by?.stage === 'generate'
      ? [
          'generated_drift',
          `The committed files are not what ${labelOf(by)} generates`,
          'They are regenerated now. Commit them.',
        ]
      : [
          'tree_drift',
          `${by ? `The job ${labelOf(by)}` : 'A job, or something else while the jobs ran,'} changed these files`,
          'Commit the changes, or add what a job leaves behind to .gitignore.',
        ];
  const message = `${what}:${pathLines(paths)}\n${advice}${by?.source === 'trunk' ? `\n${TRUNK_RULE}` : ''}`;
  throw failed(kind, message, 'git status').with({ paths });
}

async function revoke({ repository, commit, mode }: Attempt, why: Error, failures: string[]): Promise<void> {
  if (mode === 'ci') return;
  saveFailure(repository, commit, failures, redact(why.message));
  // The failure is what the person needs to hear of, not a note that could not be taken off.
  await removeNote(repository, commit).catch((error) => {
    if (!(error instanceof ReinsError)) throw error;
  });
}

function requirePassed(jobs: JobResult[], attempt: Attempt): void {
  if (jobs.every(hasPassed)) return;
  const { text, next } = adviceOn(jobs, attempt, attempt.reproduce);
  throw jobFailure(jobs, attempt.reproduce, next, text);
}

async function runPlan(context: Context, attempt: Attempt, planned: Check[], env: Env): Promise<Measured> {
  const { repository, commit, config, mode } = attempt;
  const passes = mode === 'ci' ? null : new Passes(repository, commit, env);
  const meter = new Meter(
    { repository, config, commit: mode === 'ci' ? null : commit, reuse: mode === 'usual' },
    standardsOf(config),
  );
  const checks = meter.joinedTo(planned);
  let jobs: JobResult[] = [];
  let standards: Measurement[] = [];
  try {
    jobs = await runChecks(context, checks, {
      repository,
      env,
      failFast: failsFast(config),
      reusable: async (check) => Boolean(await passes?.has(check)) && mode === 'usual' && !meter.needs(check),
      judge: (check, log) => meter.read(check, log),
      afterSerial: (check) => requireUnchanged(attempt, check),
    });
    for (const [index, job] of jobs.entries()) if (hasFailed(job)) passes?.record(checks[index] as Check, false);
    for (const job of jobs.filter(hasFailed)) meter.forget(job);
    requirePassed(jobs, attempt);
    requireUnchanged(attempt);
    for (const check of checks) passes?.record(check, true);
    meter.keep();
    standards = meter.measurements();
    if (standards.some(isBreached)) throw breachError(standards, jobs);
  } catch (error) {
    if (error instanceof ReinsError && error.kind !== 'no_git')
      await revoke(attempt, error, [
        ...jobs.filter(hasFailed).map(labelOf),
        ...standards.filter(isBreached).map(({ name }) => `standards.${name}`),
      ]);
    throw error;
  }
  return { jobs, standards };
}

function requireRunnable({ empty, outdated }: GatePlan, { trunk }: Attempt): void {
  if (outdated)
    throw refused(
      'behind_trunk',
      `The checks or standards on ${trunk.name} have changed since this branch left it. Merge them in first.`,
      'reins update',
    );
  if (empty)
    throw refused(
      'no_jobs',
      'There is nothing to prove a commit with. Commit a reins.toml that names a check:\n\n  [jobs]\n  test = "npm test"\n\nIf you commit it on the trunk, "reins update" brings it into a task.',
    );
}

/** Throws unless every looser limit is proposed for this commit. CI has no proposals, and so allows none. */
function limitProposalsOf(attempt: Attempt, plan: GatePlan): LimitProposal[] {
  const { repository, commit, trunk, mode, submitted } = attempt;
  const weakenings = weakenedBy(attempt, plan);
  if (!weakenings.length) return [];
  if (mode === 'ci') throw weakenedError(weakenings, trunk.name, ' With --ci, a proposed limit counts too.');
  const own = submitted ? [] : proposalsIn(repository);
  const proved = (submitted ?? recordOf(repository, commit)?.proof)?.limitProposals ?? [];
  return requireProposed(weakenings, trunk.name, [...own.filter((one) => one.commit === commit), ...proved], own);
}

async function proveAfresh(context: Context, attempt: Attempt, env: Env): Promise<Proved> {
  const { repository, commit, branch, trunk, mode } = attempt;
  requireSettled(repository);
  requireClean(statusOf(repository));
  requireNothingHidden(repository);
  const plan = await planGate(attempt, attempt.approvals, mode === 'ci' || branch === trunk.name);
  const ask = (): ReturnType<typeof answerCheckpoints> => {
    const checkpoints = trunkCheckpoints(attempt, plan);
    requireKnown(attempt.answers, checkpoints, trunk.name);
    return answerCheckpoints(context, attempt, matchesIn(attempt, plan, checkpoints), env);
  };
  // Answers are kept whatever is refused next. Questions come last, because mending the rest may change their files.
  const early = attempt.answers.length ? await ask() : null;
  const standing = early && (await standingProof({ ...attempt, answers: [] }));
  if (standing) return { ...standing, warnings: [...early.warnings, ...standing.warnings] };
  requireRunnable(plan, attempt);
  if (mode === 'ci') requireApproved(plan);
  const limitProposals = limitProposalsOf(attempt, plan);
  const checkpointChanges = changedCheckpoints(attempt, plan);
  for (const requirement of attempt.requirements) await requirement();
  const { answered, warnings } = early ?? (await ask());
  const { jobs, standards } = await runPlan(context, attempt, plan.checks, env);
  const proof: Proof = {
    commit,
    tree: repository.run(['rev-parse', `${commit}^{tree}`]),
    branch,
    trunk: { name: trunk.name, commit: trunk.commit },
    size: plan.base ? sizeOf(attempt, plan.base) : null,
    scopes: plan.scopes,
    jobs: jobs.map(({ name, source, stage, run, ms, status }) => ({
      name,
      source,
      stage,
      run,
      ms,
      reused: status === 'reused',
    })),
    standards: someOf(standards),
    limitProposals: someOf(limitProposals),
    ...answered,
    checkChanges: [
      ...plan.changes.flatMap(({ change, digest }) =>
        plan.approved.some((given) => given.digest === digest) ? [] : change,
      ),
      ...checkpointChanges,
    ],
    approved: plan.approved,
    failedRuns: lastFailure(repository, commit)?.failedRuns ?? 0,
    receipt: await attempt.receipt(),
    time: new Date(context.now()).toISOString(),
    reins: version(),
  };
  if (!plan.base) warnings.push(`Git finds no history in common with ${trunk.name}, so every scope's gate ran.`);
  return { proof, reused: false, warnings: [...warnings, ...(mode === 'ci' ? [] : await record(repository, proof))] };
}

/** Proves the commit that is checked out, or throws why it cannot. A run that it waited for may have done so. */
export async function prove(context: Context, attempt: Attempt): Promise<Proved> {
  const env = jobEnv(attempt.repository, attempt.values);
  return withLock(
    attempt.repository.own(TASK_STATE.gateLock),
    async () => (await standingProof(attempt)) ?? proveAfresh(context, attempt, env),
    {
      waitMs: Number.POSITIVE_INFINITY,
      onWait: () => context.progress('Waiting for another reins done in this checkout'),
    },
  );
}
