import { setMaxListeners } from 'node:events';
import type { Context, Env } from '../base/context.ts';
import { refused } from '../base/errors.ts';
import type { Repository } from '../base/repository.ts';
import { commandEnv, runShell, type ShellResult } from '../base/shell-command.ts';
import { clip } from '../base/text.ts';
import { type Check, isSerial } from './checks.ts';

export interface JobResult extends Pick<Check, 'name' | 'source' | 'stage' | 'run'>, Omit<ShellResult, 'ended'> {
  /** `skipped`: it never started, because of a failure before it. */
  status: ShellResult['ended'] | 'reused' | 'skipped';
}

export interface Schedule {
  repository: Repository;
  env: Env;
  failFast: boolean;
  /** Whether an earlier pass stands for it. */
  reusable?(check: Check): Promise<boolean>;
  /** Called when a serial job has passed. What it throws ends the run. */
  afterSerial?(check: Check): void;
}

const TICK_MS = 200;

export const hasPassed = ({ status }: JobResult): boolean => status === 'passed' || status === 'reused';

export const hasFailed = (job: JobResult): boolean =>
  !hasPassed(job) && job.status !== 'cancelled' && job.status !== 'skipped';

/** The environment of the jobs. A job that started the gate again would do so for ever. */
export function jobEnv(repository: Repository, values: Env): Env {
  if (repository.env.REINS_GATE === repository.root)
    throw refused(
      'nested_gate',
      "A job cannot run reins done, prepare or test. Give it the project's own command in reins.toml.",
    );
  return commandEnv(repository, { ...values, REINS_GATE: repository.root });
}

/** Runs fixers, generators and builds one at a time, and then everything else at once. Results are in the plan's order. */
export async function runChecks(context: Context, checks: Check[], schedule: Schedule): Promise<JobResult[]> {
  const { repository, env, failFast, reusable, afterSerial } = schedule;
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const results = new Map<Check, Promise<JobResult>>();
  const running = new Map<Check, number>();
  let finished = 0;

  const show = (): void => {
    const names = [...running].map(
      ([{ name }, since]) => `${name} ${Math.floor((performance.now() - since) / 1000)} s`,
    );
    context.progress(clip(`${finished}/${checks.length} done; running ${names.join(', ')}`, 78));
  };
  const earlier = (wanted: (check: Check) => boolean): Promise<JobResult[]> =>
    Promise.all([...results].flatMap(([check, result]) => (wanted(check) ? result : [])));

  async function perform(check: Check): Promise<JobResult> {
    const { name, source, stage, run, seconds, needs } = check;
    const unrun = { name, source, stage, run, reason: '', exitCode: null, ms: 0, command: '', log: null, output: '' };
    // Two versions of one job are likely to want the same ports and files.
    const [needed] = await Promise.all([
      earlier((other) => needs.includes(other.name)),
      earlier((other) => other.name === name),
    ]);
    if (stop.signal.aborted || !needed.every(hasPassed)) return { ...unrun, status: 'skipped' };
    if (await reusable?.(check)) return { ...unrun, status: 'reused' };
    running.set(check, performance.now());
    show();
    const { ended, ...rest } = await runShell(context, {
      name,
      commands: run,
      cwd: repository.root,
      env,
      seconds,
      signal: stop.signal,
    });
    running.delete(check);
    if (ended !== 'passed' && failFast) stop.abort();
    return { ...unrun, status: ended, ...rest };
  }

  const ticker = setInterval(show, TICK_MS);
  try {
    for (const check of checks) {
      const result = perform(check).finally(() => finished++);
      results.set(check, result);
      if (isSerial(check) && hasPassed(await result)) afterSerial?.(check);
    }
    return await Promise.all(results.values());
  } finally {
    stop.abort();
    clearInterval(ticker);
    context.progress('');
  }
}
