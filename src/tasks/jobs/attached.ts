import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import type { Env } from '../../base/context.ts';
import { readOptional } from '../../base/files.ts';

const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const;

interface Attachment {
  cwd: string;
  env: Env;
  /** Standard output is kept for the envelope, so the program's goes to standard error. */
  json?: boolean;
}

/** Whether a terminal's Ctrl-C reaches this whole process group, and so the program as well. */
function hearsKeyboard(): boolean {
  const [, group, foreground] =
    /^.*\) \S \d+ (\d+) \d+ \d+ (-?\d+) /s.exec(readOptional('/proc/self/stat') ?? '') ?? [];
  return [0, 1, 2].some(isatty) && group === foreground;
}

/**
 * Runs a program in reins's place: with no shell, on its streams, and getting its signals. Gives the exit code as a
 * shell would. A failure to start it is thrown.
 */
export function runAttached(program: string, args: string[], { cwd, env, json }: Attachment): Promise<number> {
  return new Promise((resolve, reject) => {
    // Many programs take a second Ctrl-C as an order to skip their clean-up.
    const forward = (signal: NodeJS.Signals): void => {
      if (!((signal === 'SIGINT' || signal === 'SIGQUIT') && hearsKeyboard())) child.kill(signal);
    };
    const detach = (): void => {
      for (const signal of SIGNALS) process.off(signal, forward);
    };
    // Before the program starts, so that no signal can end reins and leave the program running.
    for (const signal of SIGNALS) process.on(signal, forward);
    let child: ReturnType<typeof spawn>;
    try {
      child = spawn(program, args, { cwd, env, stdio: [0, json ? 2 : 1, 2] });
    } catch (error) {
      detach();
      throw error;
    }
    child.on('error', (error) => {
      detach();
      reject(error);
    });
    child.on('exit', (code, signal) => {
      detach();
      resolve(signal ? 128 + constants.signals[signal] : (code ?? 1));
    });
  });
}
