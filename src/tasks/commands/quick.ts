import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import type { Implementation, Outcome, Style } from '../../base/operation.ts';
import { refreshAgentFiles } from '../agent-files.ts';
import { failsFast } from '../config.ts';
import { type Check, checksOf, withNeeds } from '../gate/checks.ts';
import { jobFailure, jobTable } from '../gate/report.ts';
import { hasPassed, type JobResult, jobEnv, runChecks } from '../gate/schedule.ts';
import { ownConfig, reproducer, situate } from '../situation.ts';
import { valuesFor } from '../worktree/provision.ts';

// The quick forms work on uncommitted changes, and prove nothing.

interface Result extends Outcome {
  jobs: JobResult[];
  /** The agent files that were brought up to date. */
  refreshed: string[];
}

const isFixer = ({ stage }: Check): boolean => stage === 'fix' || stage === 'generate';

async function quickly(context: Context, verb: 'prepare' | 'test'): Promise<Result> {
  const situation = await situate(context);
  const { here, task, warnings } = situation;
  const config = await ownConfig(situation);
  const isWanted = (check: Check): boolean =>
    verb === 'test' ? check.stage === 'test' && !check.when : isFixer(check) || check.stage === 'check';
  const checks = withNeeds(checksOf(config), isWanted);
  if (verb === 'test' && !checks.length)
    throw refused('no_jobs', 'reins.toml names no test. Add one:\n\n  [jobs]\n  test = "npm test"');
  const values = valuesFor({ worktree: here, config, identity: task ?? null });
  const schedule = { repository: here, env: jobEnv(here, values), failFast: failsFast(config) };
  const jobs: JobResult[] = [];
  const pass = async (some: Check[]): Promise<void> => {
    jobs.push(...(await runChecks(context, some, schedule)));
    if (!jobs.every(hasPassed)) throw jobFailure(jobs, reproducer(here.root, values), `reins ${verb}`);
  };
  // A formatter may change the instructions, so they are compiled after it.
  await pass(checks.filter(isFixer));
  const refreshed = verb === 'prepare' ? await refreshAgentFiles(context, here) : [];
  await pass(checks.filter((check) => !isFixer(check)));
  return { jobs, refreshed, warnings, next: 'reins done' };
}

const render = ({ jobs, refreshed }: Result, { green }: Style): string =>
  [
    jobs.length ? jobTable(jobs) : 'reins.toml names no fixer, generator or check.',
    ...(refreshed.length ? [`Refreshed ${refreshed.join(', ')}.`] : []),
    `${jobs.length ? `${green('Passed.')} ` : ''}Commit your work, and then prove it.`,
  ].join('\n\n');

export const quickForm = (verb: 'prepare' | 'test'): Implementation<object, Result> => ({
  run: (_, context) => quickly(context, verb),
  render,
});
