import { setMaxListeners } from 'node:events';
import type { Context, Env } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import { clip } from '../../base/text.ts';
import type { Repository } from '../../git/repository.ts';
import { tell } from '../jobs/observer.ts';
import { commandEnv, runShell, type ShellResult } from '../jobs/shell-command.ts';
import { SharedSlot } from '../jobs/test-slots.ts';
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
  /** Reads the log of a job that passed. A reason that it returns fails the job. */
  judge?(check: Check, log: string): string | null;
}

const TICK_MS = 200;

export const hasPassed = ({ status }: JobResult): boolean => status === 'passed' || status === 'reused';

export const hasFailed = (job: JobResult): boolean =>
  !hasPassed(job) && job.status !== 'cancelled' && job.status !== 'skipped';

const unrun = ({ name, source, stage, run }: Check, status: JobResult['status']): JobResult => ({
  name,
  source,
  stage,
  run,
  status,
  reason: '',
  exitCode: null,
  ms: 0,
  command: '',
  log: null,
  output: '',
});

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
  const { repository, env, failFast, reusable, afterSerial, judge } = schedule;
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const results = new Map<Check, Promise<JobResult>>();
  const running = new Map<Check, number>();
  let finished = 0;
  let waiting = '';

  const show = (): void => {
    const names = [...running].map(
      ([{ name }, since]) => `${name} ${Math.floor((performance.now() - since) / 1000)} s`,
    );
    const counts = `${finished}/${checks.length} done${names.length ? `; running ${names.join(', ')}` : ''}`;
    context.progress(clip(waiting ? `${waiting}; ${counts}` : counts, 78));
  };
  const slot = new SharedSlot(context, repository, {
    signal: stop.signal,
    onWait(text) {
      waiting = text;
      show();
    },
  });
  const earlier = (wanted: (check: Check) => boolean): Promise<JobResult[]> =>
    Promise.all([...results].flatMap(([check, result]) => (wanted(check) ? result : [])));

  async function perform(check: Check, takeSlot?: () => Promise<Env>): Promise<JobResult> {
    if (await reusable?.(check)) return unrun(check, 'reused');
    const slotEnv = await takeSlot?.();
    if (takeSlot && stop.signal.aborted) return unrun(check, 'skipped');
    running.set(check, performance.now());
    await tell(context, { kind: 'started', job: check });
    show();
    const { ended, ...rest } = await runShell(context, {
      name: check.name,
      commands: check.run,
      cwd: repository.root,
      env: { ...env, ...slotEnv },
      seconds: check.seconds,
      signal: stop.signal,
      onProgress: (report) => void tell(context, { kind: 'reported', job: check, report }),
      judge: (log) => judge?.(check, log) ?? null,
    });
    running.delete(check);
    if (ended !== 'passed' && failFast) stop.abort();
    return { ...unrun(check, ended), ...rest };
  }

  async function inItsTurn(check: Check): Promise<JobResult> {
    // Two versions of one job are likely to want the same ports and files.
    const [needed] = await Promise.all([
      earlier((other) => check.needs.includes(other.name)),
      earlier((other) => other.name === check.name),
    ]);
    let result = unrun(check, 'skipped');
    if (!stop.signal.aborted && needed.every(hasPassed))
      result = await (check.stage === 'test' ? slot.share((take) => perform(check, take)) : perform(check));
    finished++;
    const { status, reason, ms, log } = result;
    await tell(context, { kind: 'ended', job: check, status, reason, ms, log });
    return result;
  }

  if (checks.length) await tell(context, { kind: 'planned', repository, jobs: checks });
  const ticker = setInterval(show, TICK_MS);
  try {
    for (const check of checks) {
      const result = inItsTurn(check);
      results.set(check, result);
      if (isSerial(check) && hasPassed(await result)) afterSerial?.(check);
    }
    return await Promise.all(results.values());
  } finally {
    stop.abort();
    clearInterval(ticker);
    await slot.release();
    context.progress('');
  }
}
