import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { indent, table } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { brief, oneLine, plural, shellWord } from '../../base/text.ts';
import { openRepository } from '../../git/repository.ts';
import { lasting } from '../jobs/durations.ts';
import { parseHandle } from '../jobs/handles.ts';
import { allRuns, type Run } from '../logbook/journal.ts';

const OTHERS_SHOWN = 5;

interface Listed extends Pick<Run, 'handle' | 'verb' | 'branch' | 'checkout' | 'state' | 'started'> {
  /** Null until it has finished. */
  ok: boolean | null;
}

interface Shown extends Run {
  counts: { total: number; finished: number; failed: number };
  /** The names of the jobs that have failed so far. */
  failures: string[];
}

interface Result extends Outcome {
  /** Null if nothing has run in this checkout. */
  run: Shown | null;
  /** The repository's other runs: those under way, and then the newest first. */
  others: Listed[];
  time: string;
}

function withCounts(run: Run): Shown {
  const having = (pattern: RegExp): string[] =>
    run.jobs.flatMap(({ name, status }) => (pattern.test(status) ? name : []));
  const failures = having(/^(?:failed|timeout|overflow)$/);
  const finished = run.jobs.length - having(/^(?:pending|running)$/).length;
  return { ...run, counts: { total: run.jobs.length, finished, failed: failures.length }, failures };
}

function nextAfter({ state, handle, verb, checkout, result }: Run, root: string): string | null {
  if (state === 'running') return `reins progress ${handle}`;
  // Any other verb needs arguments, which the journal does not hold.
  const again = /^(?:done|test|prepare|update|standards)$/.test(verb) ? `reins ${verb}` : 'reins status';
  const command = result ? result.next : again;
  const isElsewhere = checkout !== root && !verb.startsWith('accept') && !command?.startsWith('cd ');
  return command && isElsewhere ? `cd ${shellWord(checkout)} && ${command}` : command;
}

export function run(input: { handle?: string }, context: Context): Result {
  const wanted = input.handle && parseHandle('R1', input.handle);
  const here = openRepository(context);
  const now = context.now();
  const runs = allRuns(here, now).sort((a, b) => Number(b.state === 'running') - Number(a.state === 'running'));
  const chosen = runs.find(({ handle, checkout }) => (wanted ? handle === wanted : checkout === here.root));
  if (wanted && !chosen)
    throw failed('unknown_handle', `This repository has no run ${wanted}. Journals last 7 days.`, 'reins progress');
  const others = runs.flatMap(({ handle, verb, branch, checkout, state, started, result }) =>
    handle === chosen?.handle ? [] : { handle, verb, branch, checkout, state, started, ok: result?.ok ?? null },
  );
  const elsewhere = others[0] ? `reins progress ${others[0].handle}` : 'reins status';
  return {
    run: chosen ? withCounts(chosen) : null,
    others,
    time: new Date(now).toISOString(),
    warnings: [],
    next: chosen ? nextAfter(chosen, here.root) : elsewhere,
  };
}

function reportText(report: Run['jobs'][number]['report']): string {
  const { done, total, message, ...rest } = report ?? {};
  return [
    ...(done === undefined && total === undefined ? [] : [`${done ?? '?'}/${total ?? '?'}`]),
    ...Object.entries(rest).map(([key, value]) => `${key} ${value}`),
    ...(message === undefined ? [] : [message]),
  ].join(', ');
}

function runText(run: Shown, now: number, style: Style): string {
  const { handle, verb, branch, state, phase, jobs, counts, result } = run;
  const [started, updated] = [Date.parse(run.started), Date.parse(run.updated)];
  const title = `${style.bold(handle)}  reins ${verb}${branch ? ` on ${branch}` : ''}`;
  if (result) {
    const verdict = result.ok ? style.green('succeeded') : style.red('failed');
    const code = result.ok ? '' : ` and with exit code ${result.code}`;
    return `${title} ${verdict} ${lasting(now - updated)} ago, after ${lasting(updated - started)}${code}.\n\n${result.detail}`;
  }
  const isLive = state === 'running';
  const rows = jobs.map((job) => {
    const isOpen = job.status === 'running';
    const ms = isOpen && isLive && job.started ? now - Date.parse(job.started) : job.ms;
    const remark = job.log ? `${job.reason}. Full log: ${job.log}` : brief(reportText(job.report), 80);
    return [isOpen && !isLive ? 'unfinished' : job.status, oneLine(job.name), ms ? lasting(ms) : '', remark];
  });
  return [
    isLive
      ? `${title} has been running for ${lasting(now - started)}, as process ${run.pid}.`
      : `${title} is ${style.red('unfinished')}: its process ended without a result. It last wrote ${lasting(now - updated)} ago.`,
    `${isLive ? '' : 'It had got to: '}${phase}.${jobs.length ? ` ${counts.finished} of ${plural(counts.total, 'job')} finished.` : ''}`,
    ...(rows.length ? [indent(table(rows).join('\n'), 2)] : []),
  ].join('\n');
}

const endingOf = (ok: boolean): string => (ok ? 'succeeded' : 'failed');

export function render({ run, others, time }: Result, style: Style, { handle }: { handle?: string }): string {
  const now = Date.parse(time);
  const shown = handle ? [] : others.slice(0, OTHERS_SHOWN);
  const rows = shown.map(({ handle, state, ok, verb, branch, started }) => [
    handle,
    ok === null ? state : endingOf(ok),
    verb,
    branch ?? '',
    `${lasting(now - Date.parse(started))} ago`,
  ]);
  const cut = others.length > shown.length ? `\n  … and ${others.length - shown.length} more, which --json lists` : '';
  return [
    run ? runText(run, now, style) : 'No long command has run in this checkout in the last 7 days.',
    ...(rows.length ? [`${style.bold('Other runs')}\n${indent(table(rows).join('\n'), 2)}${cut}`] : []),
  ].join('\n\n');
}
