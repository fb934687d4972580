import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { closeSync, fstatSync, openSync, rmSync, writeSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import type { Duplex } from 'node:stream';
import type { Context, Env } from '../../base/context.ts';
import { MIB, readOptional, writeAtomic } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import type { Fields } from '../../base/json.ts';
import { indent } from '../../base/layout.ts';
import { tempFolder } from '../../base/locations.ts';
import { packageFile } from '../../base/package.ts';
import { signalGroup } from '../../base/process.ts';
import { shellWord } from '../../base/text.ts';
import type { Repository } from '../../git/repository.ts';
import { usefulLines } from './excerpt.ts';
import { groupsUnder } from './process-tree.ts';
import { ProgressLines } from './progress-lines.ts';

// Runs the commands that a project's reins.toml holds. These are the only text that reins gives to a shell.

const LOG_LIMIT = 256 * MIB;
const GRACE_MS = 2000;
const WATCH_MS = 250;

/**
 * The background reader waits on a pipe that only reins holds, so however reins dies, the command's process group is
 * ended. A line on that pipe releases it instead.
 */
const GUARDED = `( (trap '' TERM; read -r _ <&3 || { kill -s TERM 0; sleep 1; kill -s KILL 0; }) >/dev/null 2>&1 & )
exec /bin/sh -c "$1" 3<&-`;

export interface ShellRun {
  /** Names the log. */
  name: string;
  /** Each runs only if the one before it passed. */
  commands: string[];
  cwd: string;
  env: Env;
  /** For all of them together. 0 is no limit. */
  seconds: number;
  signal?: AbortSignal;
  /** What they leave running in the background is meant to stay, if they pass. */
  keepsServices?: boolean;
  /** Gets the object of a `REINS_PROGRESS` line, while they run. */
  onProgress?(report: Fields): void;
  /** Reads the log of commands that passed. A reason that it returns, worded to follow the name, fails them. */
  judge?(log: string): string | null;
}

export interface ShellResult {
  ended: 'passed' | 'failed' | 'timeout' | 'overflow' | 'cancelled';
  /** Why it did not pass, to follow its name. */
  reason: string;
  exitCode: number | null;
  ms: number;
  /** The last command that was started. */
  command: string;
  /** Kept only after a failure. */
  log: string | null;
  /** The lines of output that best explain a failure. */
  output: string;
}

type Ending = Pick<ShellResult, 'ended' | 'exitCode'> & { cause?: string };

function runOne(command: string, log: number, deadline: number, run: ShellRun): Promise<Ending> {
  return new Promise((resolve) => {
    const reports = run.onProgress && new ProgressLines(log, run.onProgress);
    const { cwd, env, signal, keepsServices } = run;
    const child = spawn('/bin/sh', ['-c', GUARDED, 'sh', command], {
      cwd,
      env: { ...env, PWD: cwd },
      detached: true,
      stdio: ['ignore', log, log, 'pipe'],
    });
    const leash = child.stdio[3] as Duplex | undefined;
    let groups = child.pid ? [child.pid] : [];
    let stopped: Ending['ended'] | undefined;
    let force: NodeJS.Timeout | undefined;

    const kill = (how: NodeJS.Signals): void => {
      groups = groupsUnder(groups);
      for (const group of groups) signalGroup(group, how);
    };
    const stop = (why: Ending['ended']): void => {
      if (stopped) return;
      stopped = why;
      kill('SIGTERM');
      force = setTimeout(kill, GRACE_MS, 'SIGKILL');
    };
    const cancel = (): void => stop('cancelled');
    const watch = setInterval(() => {
      if (performance.now() > deadline) stop('timeout');
      else if (fstatSync(log).size > LOG_LIMIT) stop('overflow');
      else reports?.catchUp();
    }, WATCH_MS);
    signal?.addEventListener('abort', cancel);

    const finish = (exitCode: number | null, cause?: string): void => {
      clearInterval(watch);
      clearTimeout(force);
      signal?.removeEventListener('abort', cancel);
      const ended = stopped ?? (exitCode === 0 ? 'passed' : 'failed');
      if (!(keepsServices && ended === 'passed')) kill('SIGKILL');
      leash?.end('\n', () => leash.destroy());
      if (ended !== 'overflow') reports?.finish();
      resolve({ ended, exitCode, cause });
    };
    leash?.on('error', () => {}); // The reader may be dead already.
    child.on('error', (error) => finish(null, error.message));
    child.on('exit', (exitCode, by) => finish(exitCode, by ? `ended by ${by}` : undefined));
  });
}

function reasonOf({ ended, exitCode, cause }: Ending, seconds: number): string {
  if (ended === 'timeout')
    return `was stopped at its limit of ${seconds} s (the job's "timeout" sets it, or else that under [gate])`;
  if (ended === 'overflow') return `was stopped after printing more than ${LOG_LIMIT / MIB} MiB`;
  if (ended === 'cancelled') return 'was cancelled';
  if (exitCode === 127) return 'failed with exit code 127, which means that a program was not found';
  return ended === 'failed' ? `failed ${cause ? `(${cause})` : `with exit code ${exitCode}`}` : '';
}

/** Runs the commands until one does not pass. Their output goes to the new file at `path`. */
async function runInTurn(run: ShellRun, path: string): Promise<{ ending: Ending; command: string }> {
  const deadline = run.seconds ? performance.now() + run.seconds * 1000 : Number.POSITIVE_INFINITY;
  const log = openSync(path, 'ax+', 0o600);
  try {
    for (const command of run.commands) {
      if (run.commands.length > 1) writeSync(log, `$ ${command}\n`);
      if (run.signal?.aborted) return { ending: { ended: 'cancelled', exitCode: null }, command };
      const ending = await runOne(command, log, deadline, run);
      if (ending.ended !== 'passed') return { ending, command };
    }
    return { ending: { ended: 'passed', exitCode: 0 }, command: run.commands.at(-1) ?? '' };
  } finally {
    closeSync(log);
  }
}

export async function runShell(context: Context, run: ShellRun): Promise<ShellResult> {
  const started = performance.now();
  const label = run.name.replace(/[^\w]+/g, '-').slice(0, 40);
  const path = join(tempFolder(context), `reins-job-${label}-${randomBytes(6).toString('hex')}.log`);
  const { ending, command } = await runInTurn(run, path);
  const objection = ending.ended === 'passed' ? run.judge?.(path) : null;
  const ended = objection ? 'failed' : ending.ended;
  const kept = ended !== 'passed' && ended !== 'cancelled';
  if (!kept) rmSync(path, { force: true });
  const ms = Math.round(performance.now() - started);
  return {
    ended,
    reason: objection ?? reasonOf(ending, run.seconds),
    exitCode: ending.exitCode,
    ms,
    command,
    log: kept ? path : null,
    output: kept ? usefulLines(path) : '',
  };
}

/** A failure as people read it. `again` reproduces it. */
export const explained = (
  what: string,
  { reason, output, log }: Pick<ShellResult, 'reason' | 'output' | 'log'>,
  again: string,
): string =>
  [
    `${what} ${reason}.`,
    indent(output || '(It printed nothing.)', 4),
    `  Full log:  ${log}`,
    `  Reproduce: ${again}`,
  ].join('\n');

/** The environment for a project's commands, in which `reins` is the very program that is running. */
export function commandEnv(repository: Repository, extra: Env = {}): Env {
  const script = `#!/bin/sh\nexec ${[process.execPath, packageFile('dist/reins.js')].map(shellWord).join(' ')} "$@"\n`;
  const shim = repository.own('shim', shortHash(script, 12), 'reins');
  if (readOptional(shim) !== script) writeAtomic(shim, script, { mode: 0o700 });
  // PATH has no way to hold a folder with a colon in its name.
  const folders = [...(shim.includes(delimiter) ? [] : [dirname(shim)]), repository.env.PATH ?? '/usr/bin:/bin'];
  return { ...repository.env, ...extra, PATH: folders.join(delimiter) };
}
