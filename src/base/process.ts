import { spawn } from 'node:child_process';
import type { Env } from './context.ts';
import { codeOf } from './errors.ts';

const OUTPUT_LIMIT = 32 * 1024 * 1024;
/** How long to go on reading after the program has exited. */
const DRAIN_MS = 2000;
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface RunOptions {
  cwd: string;
  env: Env;
  timeoutMs: number;
  /** Standard input, which is closed after it. */
  input?: string;
  signal?: AbortSignal;
}

export interface RunResult {
  /** `missing`: there is no such program. `overflow`: it printed more than 32 MiB. */
  ended: 'exited' | 'missing' | 'timeout' | 'overflow' | 'cancelled';
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

const running = new Set<number>();

function killTree(pid: number): void {
  try {
    process.kill(process.platform === 'win32' ? pid : -pid, 'SIGKILL');
  } catch {
    // It has already gone.
  }
}

/** A child in its own process group does not get the terminal's Ctrl-C, so end it before reins ends. */
function onSignal(signal: NodeJS.Signals): void {
  for (const pid of running) release(pid);
  process.kill(process.pid, signal);
}

function track(pid: number): void {
  if (running.size === 0) for (const signal of ENDING_SIGNALS) process.on(signal, onSignal);
  running.add(pid);
}

function release(pid: number): void {
  if (!running.delete(pid)) return;
  killTree(pid);
  if (running.size === 0) for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
}

/** Runs a program, never through a shell. Whatever it started ends with it. */
export function run(program: string, args: string[], options: RunOptions): Promise<RunResult> {
  const { cwd, env, timeoutMs, input, signal } = options;
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env, detached: process.platform !== 'win32' });
    const { pid } = child;
    const output = { stdout: '', stderr: '' };
    let ended: RunResult['ended'] = 'exited';

    const stop = (reason: RunResult['ended']): void => {
      if (ended === 'exited') ended = reason;
      if (pid) release(pid);
      // A process that left the group could keep these open.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    let timer = setTimeout(stop, timeoutMs, 'timeout');
    if (pid) track(pid);
    if (signal?.aborted) stop('cancelled');
    signal?.addEventListener('abort', () => stop('cancelled'), { once: true });

    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text: string) => {
        output[stream] += text;
        if (output[stream].length > OUTPUT_LIMIT) stop('overflow');
      });
    }
    child.stdin.on('error', () => {}).end(input); // The program need not read its input.
    child.on('error', (error) => {
      if (codeOf(error) === 'ENOENT') ended = 'missing';
      output.stderr += error.message;
    });
    child.on('exit', () => {
      if (pid) release(pid);
      clearTimeout(timer);
      timer = setTimeout(stop, DRAIN_MS, 'exited');
    });
    child.on('close', (exitCode) => {
      clearTimeout(timer);
      resolve({ ended, exitCode, ...output });
    });
  });
}
