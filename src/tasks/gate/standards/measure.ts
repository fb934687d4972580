import type { Context, Env } from '../../../base/context.ts';
import type { Repository } from '../../../git/repository.ts';
import { hiddenEdits, statusOf, uncommitted } from '../../../git/status.ts';
import { failsFast, type TaskConfig } from '../../config.ts';
import { checksOf, withNeeds } from '../checks.ts';
import type { Measurement } from '../proof.ts';
import { jobFailure } from '../report.ts';
import { hasFailed, hasPassed, type JobResult, jobEnv, runChecks } from '../schedule.ts';
import type { Standard } from './definition.ts';
import { Meter } from './meter.ts';

export interface Measuring {
  repository: Repository;
  config: TaskConfig;
  /** Variables for the jobs. */
  values: Env;
  /** Whether earlier readings may stand. */
  reuse: boolean;
  reproduce(command: string): string;
}

export interface Measured {
  standards: Measurement[];
  jobs: JobResult[];
}

/** The commit that the working tree is; null if it is none. */
function cleanCommit(repository: Repository): string | null {
  const status = statusOf(repository);
  return uncommitted(status).length || hiddenEdits(repository).length ? null : status.commit;
}

/** Measures the working tree outside the gate. A breach is for the caller to judge. */
export async function measure(context: Context, measuring: Measuring, standards: Standard[]): Promise<Measured> {
  const { repository, config, values, reuse, reproduce } = measuring;
  const env = jobEnv(repository, values);
  const commit = cleanCommit(repository);
  const meter = new Meter({ repository, config, commit, reuse }, standards);
  const all = meter.joinedTo(checksOf(config));
  // As in done, the builds come first: a reading of what an older build left would be wrong, and done would reuse it.
  const checks = all.some((check) => meter.needs(check))
    ? withNeeds(all, (check) => check.stage === 'build' || meter.needs(check))
    : [];
  const jobs = await runChecks(context, checks, {
    repository,
    env,
    failFast: failsFast(config),
    judge: (check, log) => meter.read(check, log),
  });
  for (const job of jobs.filter(hasFailed)) meter.forget(job);
  if (!jobs.every(hasPassed)) throw jobFailure(jobs, reproduce, 'reins standards');
  if (jobs.length && commit && cleanCommit(repository) === commit) meter.keep();
  return { standards: meter.measurements(), jobs };
}
