import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import { exec } from 'tinyexec';
import type { Env } from './context.ts';
import { codeOf } from './errors.ts';
import { readOptional } from './files.ts';

const OUTPUT_LIMIT = 32 * 1024 * 1024;
/** How long to go on reading after the program has exited. */
const DRAIN_MS = 2000;
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const FORWARDED_SIGNALS = [...ENDING_SIGNALS, 'SIGQUIT'] as const;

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

/** Signals the process group that `pid` leads. Windows has no groups, so there it ends the process's tree. */
export function signalGroup(pid: number, signal: NodeJS.Signals): void {
  try {
    if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true });
    else process.kill(-pid, signal);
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

function release(pid: number, hasExited = false): void {
  if (!running.delete(pid)) return;
  // Windows may have given its id to another process by now.
  if (!(hasExited && process.platform === 'win32')) signalGroup(pid, 'SIGKILL');
  if (running.size === 0) for (const signal of ENDING_SIGNALS) process.off(signal, onSignal);
}

/** Unlike Node's own `spawn`, this also starts the `.cmd` files that npm installs on Windows, with their arguments intact. */
function start(program: string, args: string[], cwd: string, env: Env): ChildProcessWithoutNullStreams {
  const nodeOptions = { cwd, env, detached: process.platform !== 'win32' };
  return exec(program, args, { nodeOptions, nodePath: false, inheritEnv: false })
    .process as ChildProcessWithoutNullStreams;
}

/** Runs a program, whose arguments no shell interprets. Whatever it started ends with it. */
export function run(program: string, args: string[], options: RunOptions): Promise<RunResult> {
  const { cwd, env, timeoutMs, input, signal } = options;
  return new Promise((resolve) => {
    const child = start(program, args, cwd, env);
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
      if (pid) release(pid, true);
      clearTimeout(timer);
      timer = setTimeout(stop, DRAIN_MS, 'exited');
    });
    child.on('close', (exitCode) => {
      clearTimeout(timer);
      resolve({ ended, exitCode, ...output });
    });
  });
}

/** This process's group, and the group that its terminal has in the foreground. Only Linux has /proc. */
function processGroups(): string[] {
  const inProc = /^.*\) \S \d+ (\d+) \d+ \d+ (-?\d+) /s.exec(readOptional('/proc/self/stat') ?? '');
  if (inProc) return inProc.slice(1);
  const { stdout } = spawnSync('ps', ['-o', 'pgid=', '-o', 'tpgid=', '-p', String(process.pid)], { encoding: 'utf8' });
  return stdout?.trim().split(/\s+/) ?? [];
}

/** Whether a terminal's Ctrl-C reaches this whole process group, and so a child in it as well. */
function hearsKeyboard(): boolean {
  if (![0, 1, 2].some(isatty)) return false;
  const [group, foreground] = processGroups();
  return group === foreground;
}

/**
 * Runs a program in reins's place: on its streams, and getting its signals. Gives the exit code as a shell would, and
 * throws a failure to start. With `json`, standard output is kept for the envelope, and the program's goes to standard error.
 */
export async function runAttached(
  program: string,
  args: string[],
  { cwd, env, json }: { cwd: string; env: Env; json?: boolean },
): Promise<number> {
  let child: ChildProcess | undefined;
  // Many programs take a second Ctrl-C as an order to skip their clean-up.
  const forward = (signal: NodeJS.Signals): void => {
    if (!((signal === 'SIGINT' || signal === 'SIGQUIT') && hearsKeyboard())) child?.kill(signal);
  };
  // Before the program starts, so that no signal can end reins and leave the program running.
  for (const signal of FORWARDED_SIGNALS) process.on(signal, forward);
  try {
    child = spawn(program, args, { cwd, env, stdio: [0, json ? 2 : 1, 2] });
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals | null];
    return signal ? 128 + constants.signals[signal] : (code ?? 1);
  } finally {
    for (const signal of FORWARDED_SIGNALS) process.off(signal, forward);
  }
}
