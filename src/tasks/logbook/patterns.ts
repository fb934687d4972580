import { oneLine, plural } from '../../base/text.ts';
import { SETUP_BRANCH } from '../../config/ownership.ts';
import { lasting } from '../jobs/durations.ts';
import { type Entry, isRed, type JobEntry, median } from './entry.ts';

// What the logbook shows. Everything here is a pure function of its entries, oldest first.

const SLOW_MS = 30_000;
/** Timings and readings that are needed before anything is said of them. */
const ENOUGH = 3;
/** A job's present speed is that of this many passes. */
const RECENT = 5;
const RED_RUNS = 3;
/** A duration has changed when it has by this factor, and by this much. */
const CHANGE = { factor: 1.5, ms: 1000 };

export interface Finding {
  kind: 'flaky_job' | 'slow_job' | 'repeated_red' | 'duration_trend' | 'standard_trend';
  /** A job, a branch or a standard. */
  subject: string;
  summary: string;
  /** The numbers behind the summary. */
  evidence: Record<string, number | boolean>;
}

export interface Patterns {
  findings: Finding[];
  /** The kinds for which there is too little to go on, each with what it needs. */
  insufficient: { kind: Finding['kind']; needs: string }[];
}

/** A detector gives null for a subject of which it has too little. */
type Verdicts = (Finding[] | null)[];

export const isEverydayWork = ({ ci, branch }: Entry): boolean => !ci && branch !== SETUP_BRANCH;

function grouped<T>(list: T[], keyOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of list) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups];
}

/** Each job's runs that came to a verdict. */
export const runsByJob = (entries: Entry[]): [string, JobEntry[]][] =>
  grouped(
    entries.flatMap(({ jobs }) => jobs.filter((job) => job.status === 'passed' || isRed(job))),
    ({ name }) => name,
  );

export const passTimes = (runs: JobEntry[]): number[] => runs.flatMap((run) => (isRed(run) ? [] : run.ms));

/** Whether a job or a standard failed. A refusal says nothing about the code. */
export const wentRed = ({ outcome, jobs }: Entry): boolean => outcome === 'failed' && jobs.length > 0;

function flaky([subject, runs]: [string, JobEntry[]]): Finding[] | null {
  const repeats = grouped(
    runs.filter(({ tree }) => tree),
    ({ job, tree }) => `${job} ${tree}`,
  ).flatMap(([, same]) => (same.length > 1 ? [same] : []));
  if (!repeats.length) return null;
  const mixed = repeats.filter((same) => same.some(isRed) && !same.every(isRed));
  if (!mixed.length) return [];
  const evidence = { trees: mixed.length, runs: mixed.flat().length, failures: mixed.flat().filter(isRed).length };
  const summary = `${oneLine(subject)} both passed and failed on the same files: it failed ${evidence.failures} of ${evidence.runs} runs on ${plural(mixed.length, 'tree')}.`;
  return [{ kind: 'flaky_job', subject, summary, evidence }];
}

function slow([subject, runs]: [string, JobEntry[]]): Finding[] | null {
  // A failure may come early, but a run that met its time limit took at least that long.
  const timed = runs.filter((run) => !isRed(run) || run.status === 'timeout').slice(-RECENT);
  if (timed.length < ENOUGH) return null;
  const medianMs = median(timed.map(({ ms }) => ms)) ?? 0;
  const timeouts = timed.filter(isRed).length;
  if (medianMs < SLOW_MS && timeouts < 2) return [];
  const summary = `${oneLine(subject)} takes ${lasting(medianMs)}, the median of its last ${timed.length} runs${timeouts ? `, of which ${timeouts} met the time limit` : ''}.`;
  return [{ kind: 'slow_job', subject, summary, evidence: { medianMs, runs: timed.length, timeouts } }];
}

function durationTrend([subject, runs]: [string, JobEntry[]]): Finding[] | null {
  const times = passTimes(runs);
  const each = Math.min(RECENT, times.length >> 1);
  if (each < ENOUGH) return null;
  const [fromMs, toMs] = [median(times.slice(0, each)) ?? 0, median(times.slice(-each)) ?? 0];
  const [least, most] = [Math.min(fromMs, toMs), Math.max(fromMs, toMs)];
  if (most < least * CHANGE.factor || most - least < CHANGE.ms) return [];
  const summary = `${oneLine(subject)} has become ${toMs > fromMs ? 'slower' : 'faster'}: from ${lasting(fromMs)} to ${lasting(toMs)}, over ${times.length} passes.`;
  return [{ kind: 'duration_trend', subject, summary, evidence: { fromMs, toMs, runs: times.length } }];
}

/** The newest long streak of a branch. Only a pass of done, or of the command that was failing, ends one. */
function repeatedRed([subject, entries]: [string, Entry[]]): Finding[] | null {
  if (entries.length < RED_RUNS) return null;
  let streak: Entry[] = [];
  let found: Entry[] = [];
  for (const entry of entries) {
    if (wentRed(entry)) {
      if (streak.push(entry) >= RED_RUNS) found = streak;
    } else if (entry.verb === 'done' || entry.verb === streak.at(-1)?.verb) streak = [];
  }
  if (!found.length) return [];
  const ongoing = found === streak;
  const names = [...new Set(found.flatMap(({ jobs }) => jobs.filter(isRed).map(({ name }) => oneLine(name))))];
  const summary = `${subject} failed ${found.length} runs in a row${names.length ? ` (${names.join(', ')})` : ''}, ${ongoing ? 'and has not passed since' : 'and then passed'}.`;
  return [{ kind: 'repeated_red', subject, summary, evidence: { runs: found.length, ongoing } }];
}

function standardTrend([subject, readings]: [string, Entry['measurements']]): Finding[] | null {
  const [first, last] = [readings[0], readings.at(-1)];
  if (!first || !last || readings.length < ENOUGH) return null;
  const [from, to] = [first.value, last.value];
  if (from === to) return [];
  const improved = to > from === (last.direction === 'up');
  const shown = (value: number): number => Number(value.toPrecision(10));
  const summary = `${oneLine(subject)} has ${improved ? 'improved' : 'worsened'}: from ${shown(from)} to ${shown(to)}, over ${readings.length} readings.`;
  return [{ kind: 'standard_trend', subject, summary, evidence: { from, to, readings: readings.length, improved } }];
}

export function patternsIn(entries: Entry[]): Patterns {
  const jobs = runsByJob(entries);
  const checked = entries.filter(
    (entry) => /^(?:done|test|prepare)$/.test(entry.verb) && (entry.outcome === 'passed' || wentRed(entry)),
  );
  const branches = grouped(checked, ({ branch }) => branch ?? 'A detached HEAD');
  const standards = grouped(
    entries.flatMap(({ measurements }) => measurements),
    ({ name }) => name,
  );
  const all: [Finding['kind'], string, Verdicts][] = [
    ['flaky_job', 'a job that ran twice on the same files', jobs.map(flaky)],
    ['repeated_red', `${RED_RUNS} runs on one branch`, branches.map(repeatedRed).reverse()],
    ['slow_job', `${ENOUGH} passes of one job`, jobs.map(slow)],
    ['duration_trend', `${ENOUGH * 2} passes of one job`, jobs.map(durationTrend)],
    // A project without standards lacks nothing.
    ['standard_trend', `${ENOUGH} readings of one standard`, standards.length ? standards.map(standardTrend) : [[]]],
  ];
  return {
    findings: all.flatMap(([, , verdicts]) => verdicts.flatMap((found) => found ?? [])),
    insufficient: all.flatMap(([kind, needs, verdicts]) => (verdicts.some(Boolean) ? [] : { kind, needs })),
  };
}
