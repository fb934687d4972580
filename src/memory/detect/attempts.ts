import { remembering } from '../../base/remembering.ts';
import { brief, shellWord } from '../../base/text.ts';
import { purposeOf } from '../../clients/commands.ts';
import type { ToolEvent } from '../../clients/events.ts';
import { type Invocation, invocationsOf } from '../../shell/invocations.ts';
import { gitCall, operands } from '../../shell/words.ts';
import { blamesOption, missingProgram } from './errors.ts';

const SHOWN = 140;
const PROSE_SHOWN = 24;
const SUBCOMMAND = /^[a-z][a-z:_-]*$/;
const PREPARES = /^(?:cd|pushd|export|source|\.|set|echo|true|sleep|tee)$/;

/** With one of these a command passes because it does nothing, or because it goes round a safeguard. */
const NO_REMEDY = /^(?:--?help|help|-h|--version|--dry-run|--no-verify|--force(?:-with-lease)?|--insecure|--admin)$/;

/** The part of a call that failed, or that was tried in its place. */
export interface Attempt {
  program: string;
  /** The program and its subcommands, such as `gh pr diff`. */
  head: string;
  args: string[];
  /** As a note shows it. */
  text: string;
}

function attemptOf(invocation: Invocation): Attempt {
  const { program, assignments } = invocation;
  const args = gitCall(invocation)?.verb ? invocation.args.slice(verbAt(invocation)) : invocation.args;
  const end = operands(args).findIndex((word) => !SUBCOMMAND.test(word));
  const subcommands = operands(args).slice(0, Math.min(end < 0 ? 2 : end, program === 'git' ? 1 : 2));
  // A message or a script among the arguments says nothing of how the program is called.
  const words = args.map((arg) => shellWord(/\s/.test(arg) ? brief(arg, PROSE_SHOWN) : arg));
  const text = brief([...assignments, program, ...words].join(' '), SHOWN);
  return { program, head: [program, ...subcommands].join(' '), args, text };
}

const verbAt = (invocation: Invocation): number => invocation.args.indexOf(gitCall(invocation)?.verb ?? '');

export const attemptsIn = remembering((command): Attempt[] =>
  invocationsOf(command)
    .filter(({ program }) => !PREPARES.test(program))
    .map(attemptOf),
);

/** A short line is shown as it was typed, because its `cd` or its quoting may be what matters. */
export const shownAs = (command: string, attempt: Attempt): string =>
  command.length <= SHOWN && !/\n|\|\||;/.test(command)
    ? command.replace(/ 2>&1(?: \| (?:head|tail)[^|&;]*)?$/, '')
    : attempt.text;

/** Which of a call's programs the error came from: the one that it names, or else the last that did any work. */
export function culpritOf({ action, tool, text }: ToolEvent, error: string): Attempt | undefined {
  if (action !== 'shell') {
    const subject = action === 'delegate' ? '' : brief(text, 60);
    return { program: tool, head: tool, args: [subject], text: subject ? `${tool}: ${subject}` : tool };
  }
  const attempts = attemptsIn(text);
  const [first] = attempts;
  if (attempts.length === 1 && first) return { ...first, text: shownAs(text, first) };
  const missing = missingProgram(error);
  const words = new Set(error.split(/[\s:'"`]+/));
  return (
    attempts.find(({ program }) => program === missing) ??
    attempts.find(({ args }) => args.some((arg) => arg.length > 3 && /^-|\W/.test(arg) && words.has(arg))) ??
    attempts.find(({ program }) => error.startsWith(`${program}:`)) ??
    attempts.findLast((attempt) => !purposeOf(attempt.text).viewing) ??
    first
  );
}

/** The operands that are not a message or a script. */
const namesIn = ({ args }: Attempt): string[] => operands(args).filter((arg) => !/\s/.test(arg));

/** Whether `next` does the job that `failed` was for, in the same way or another. */
export function triesAgain(failed: Attempt, error: string, next: Attempt): boolean {
  if (next.args.some((arg) => NO_REMEDY.test(arg) && !failed.args.includes(arg))) return false;
  const [before, after] = [namesIn(failed), namesIn(next)];
  const shared = before.filter((word) => after.includes(word)).length;
  if (next.head === failed.head) {
    const keepsOptions = failed.args.every((arg) => !arg.startsWith('-') || next.args.includes(arg));
    return shared === before.length || blamesOption(error) || (keepsOptions && before.length - shared === 1);
  }
  if (next.program === failed.program || /^(?:which|type|command|ls|cat|grep|head|tail|wc)$/.test(next.program))
    return false;
  // Through a launcher, or with another program: `uv run pytest`, `python3 seed.py`.
  const launches = next.args.includes(failed.program) && !next.args.some((arg) => /^(?:install|add|i)$/.test(arg));
  return shared === before.length && (launches || shared > 0 || next.program.startsWith(failed.program));
}
