import type { Context } from '../base/context.ts';
import { codeOf, EXIT } from '../base/errors.ts';
import { plain } from '../base/text.ts';
import { quietContext } from './context.ts';
import { type Display, execute, type Printed, report } from './execute.ts';
import { splitAtDashes } from './parse.ts';
import { explainingReadOnly } from './read-only.ts';
import { GROUPS } from './table.ts';
import { terminalOf } from './terminal.ts';
import { withGroupWords } from './words.ts';

// Only this folder touches the process: its environment, its streams and its exit code.

const PROGRESS_EVERY_MS = 80;
const CLEAR_LINE = '\r\x1b[2K';

/** A reader that has seen enough, such as `head`, is not a failure. */
const leaveAfter = (error: unknown): never => process.exit(codeOf(error) === 'EPIPE' ? process.exitCode : EXIT.failed);

function progressLine(): Context['progress'] {
  let shownAt = 0;
  return (text) => {
    const now = process.uptime() * 1000;
    if (text ? now - shownAt < PROGRESS_EVERY_MS : shownAt === 0) return;
    if (!process.stderr.isTTY || process.env.TERM === 'dumb') return;
    shownAt = text ? now : 0;
    process.stderr.write(CLEAR_LINE + plain(text));
  };
}

const contextOf = (json: boolean): Context => ({
  ...quietContext(),
  get terminal() {
    return terminalOf(json);
  },
  get stdin() {
    return process.stdin.isTTY ? null : process.stdin;
  },
  progress: progressLine(),
});

export async function main(args: string[]): Promise<void> {
  const { env } = process;
  const onTerminal = process.stdout.isTTY;
  const json = splitAtDashes(args)[0].includes('--json');
  const context = contextOf(json);
  const display: Display = {
    json,
    colour: Boolean(onTerminal) && !env.NO_COLOR && env.TERM !== 'dumb',
    width: Math.min((onTerminal && process.stdout.columns) || 100, 120),
  };

  const finish = (printed: Printed): void => {
    context.progress('');
    process.exitCode = printed.exitCode;
    if (printed.stderr) process.stderr.write(printed.stderr);
    // Not even a blank line may get into the stream of the MCP server.
    if (printed.stdout.trim()) process.stdout.write(printed.stdout);
  };
  for (const stream of [process.stdout, process.stderr]) stream.on('error', leaveAfter);
  // Only once, so that a fault in reporting a fault ends the process.
  process.once('uncaughtException', async (error) => {
    if (codeOf(error) === 'EPIPE') leaveAfter(error);
    finish(await report(error, args, context, display));
    process.exit();
  });
  finish(await execute(explainingReadOnly(withGroupWords(GROUPS)), args, context, display));
}
