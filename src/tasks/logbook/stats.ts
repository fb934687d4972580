import { type Entry, isRed, median } from './entry.ts';
import { passTimes, runsByJob, wentRed } from './patterns.ts';

export interface Stats {
  started: number;
  landings: number;
  /** From `start` to the landing, for the tasks of which both are on record. */
  cycle: { tasks: number; medianMs: number | null };
  /** The runs of `done` that came to a verdict. */
  done: { passed: number; failed: number };
  /** Passes of `done` in a row. */
  greenStreak: { current: number; longest: number };
  /** For test slots, in all. */
  waitedMs: number;
  /** The slowest first. */
  jobs: { name: string; runs: number; failures: number; medianMs: number | null }[];
}

function cycleTimes(entries: Entry[]): number[] {
  const begun = new Map<string | null, number>();
  const times: number[] = [];
  for (const { time, ms, started, landed } of entries) {
    if (started) begun.set(started, Date.parse(time));
    for (const task of landed) {
      const since = begun.get(task);
      if (since !== undefined) times.push(Date.parse(time) + ms - since);
      begun.delete(task);
    }
  }
  return times;
}

export function statsOf(entries: Entry[]): Stats {
  const verdicts = entries.filter((entry) => entry.verb === 'done' && (entry.outcome === 'passed' || wentRed(entry)));
  const greenStreak = { current: 0, longest: 0 };
  for (const verdict of verdicts) {
    greenStreak.current = wentRed(verdict) ? 0 : greenStreak.current + 1;
    greenStreak.longest = Math.max(greenStreak.longest, greenStreak.current);
  }
  const failed = verdicts.filter(wentRed).length;
  const cycles = cycleTimes(entries);
  return {
    started: entries.filter(({ started }) => started).length,
    landings: entries.flatMap(({ landed }) => landed).length,
    cycle: { tasks: cycles.length, medianMs: median(cycles) },
    done: { passed: verdicts.length - failed, failed },
    greenStreak,
    waitedMs: entries.reduce((sum, { waitedMs }) => sum + waitedMs, 0),
    jobs: runsByJob(entries)
      .map(([name, runs]) => ({
        name,
        runs: runs.length,
        failures: runs.filter(isRed).length,
        medianMs: median(passTimes(runs)),
      }))
      .sort((a, b) => (b.medianMs ?? -1) - (a.medianMs ?? -1)),
  };
}
