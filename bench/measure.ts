import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';

export const REINS = resolve(import.meta.dirname, '../dist/reins.js');

export interface Command {
  words: string[];
  cwd: string;
  env: Record<string, string>;
  /** Runs before each run, outside the timing. */
  prepare?: () => void;
}

/** An environment that shares nothing with the machine but its programs. */
export const cleanEnv = (home: string): Record<string, string> => ({
  PATH: process.env.PATH ?? '',
  HOME: home,
  PONDER_OCA: 'off',
  REINS_KEEP: 'off',
});

/** Runs a command to its end. A failure is thrown, because it would be timed as a quick success. */
export function runOnce({ words, cwd, env, prepare }: Command): { ms: number; stdout: string; stderr: string } {
  prepare?.();
  const [program = '', ...args] = words;
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`${words.join(' ')} failed: ${error?.message ?? (stderr || stdout)}`);
  return { ms, stdout, stderr };
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** The median time of each command. They take turns, after a round to warm up, so that noise falls on all alike. */
export function race<Name extends string>(commands: Record<Name, Command>, rounds: number): Record<Name, number> {
  const entries = Object.entries<Command>(commands);
  const times = Array.from({ length: rounds + 1 }, () => entries.map(([, command]) => runOnce(command).ms)).slice(1);
  const medians = entries.map(([name], index) => [name, median(times.map((round) => round[index] ?? Number.NaN))]);
  return Object.fromEntries(medians) as Record<Name, number>;
}

const REPORT_PEAK = `data:text/javascript,import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => console.error('peak', process.resourceUsage().maxRSS));`;

/** The most resident memory, in MiB, that a Node command and its threads held in any of three runs. */
export function peakMemory(command: Command): number {
  const [node = '', ...args] = command.words;
  const watched = { ...command, words: [node, '--import', REPORT_PEAK, ...args] };
  return Math.max(...[1, 2, 3].map(() => Number(/^peak (\d+)$/m.exec(runOnce(watched).stderr)?.[1]) / 1024));
}

/** One line of a report. */
export function show(what: string, value: number, unit: string, target?: number): void {
  const verdict = target === undefined ? '' : `  (at most ${target}: ${value <= target ? 'met' : 'MISSED'})`;
  console.log(`  ${what.padEnd(44)}${value.toFixed(value < 100 ? 2 : 0).padStart(8)} ${unit}${verdict}`);
}
