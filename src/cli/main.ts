import { homedir } from 'node:os';
import type { Context } from '../base/context.ts';
import { codeOf, EXIT } from '../base/errors.ts';
import { packageFile } from '../base/package.ts';
import { plain } from '../base/text.ts';
import { type Display, execute, type Printed, report } from './execute.ts';
import { GROUPS } from './table.ts';
import { terminalOf } from './terminal.ts';

// The one place that touches the process: its environment, its streams and its exit code.

const PROGRESS_EVERY_MS = 80;
const CLEAR_LINE = '\r\x1b[2K';

function progressLine(): Context['progress'] {
  let shownAt = 0;
  return (text) => {
    const now = performance.now();
    if (text ? now - shownAt < PROGRESS_EVERY_MS : shownAt === 0) return;
    if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
    shownAt = text ? now : 0;
    process.stderr.write(CLEAR_LINE + plain(text));
  };
}

function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    return process.env.PWD ?? homedir(); // It was deleted under us.
  }
}

function contextOf(json: boolean): Context {
  const { env } = process;
  // `npm start` moves to the package's folder, and notes where the person was.
  const viaNpmStart = env.npm_lifecycle_event === 'start' && env.npm_package_name === 'reins';
  return {
    cwd: (viaNpmStart && env.INIT_CWD) || currentFolder(),
    env: { ...env },
    home: homedir(),
    now: Date.now,
    get terminal() {
      return terminalOf(json);
    },
    get stdin() {
      return process.stdin.isTTY ? null : process.stdin;
    },
    progress: progressLine(),
    digestModule: packageFile('dist/digests.js'),
  };
}

export async function main(args: string[]): Promise<void> {
  const { stdout, env } = process;
  const json = args.includes('--json');
  const context = contextOf(json);
  const display: Display = {
    json,
    colour: stdout.isTTY && !env.NO_COLOR && env.TERM !== 'dumb',
    width: Math.min(stdout.columns || 100, 120),
  };

  const finish = (printed: Printed): void => {
    context.progress('');
    process.exitCode = printed.exitCode;
    if (printed.stderr) process.stderr.write(printed.stderr);
    if (printed.stdout) stdout.write(printed.stdout);
  };
  // A reader that has seen enough, such as `head`, is not a failure.
  stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? process.exitCode : EXIT.failed));
  process.on('uncaughtException', async (error) => {
    finish(await report(error, args, context, display));
    process.exit();
  });
  finish(await execute(GROUPS, args, context, display));
}
