import { remembering } from '../../base/remembering.ts';
import { brief, escapeRegExp, shellWord } from '../../base/text.ts';
import { purposeOf } from '../../clients/commands.ts';
import type { ToolEvent } from '../../clients/events.ts';
import { type Invocation, invocationsOf } from '../../shell/invocations.ts';
import { type Step, withRunners } from '../../shell/step.ts';
import { gitCall, isShell, operands } from '../../shell/words.ts';
import { missingProgram, withShortPaths } from './errors.ts';

const SHOWN = 140;
/** The program and its subcommands are always shown. */
const LEADING_WORDS = 3;
const LONGEST_PHRASE = 24;
/** Stands for a message or a script among the arguments, which says nothing of how the program is called. */
export const PROSE = '…';
const SUBCOMMAND = /^[a-z][a-z:_-]*$/;
const INTERPRETER = /^(?:node|bun|tsx|python[\d.]*|ruby|perl|php)$/;
const TAKES_SCRIPT = /^(?:-[cepr]|--eval)$/;
const PREPARES = /^(?:cd|pushd|export|source|\.|set|echo|true|sleep|tee)$/;

/** The part of a call that failed, or that was tried in its place. */
export interface Attempt {
  program: string;
  /** The program and its subcommands, such as `gh pr diff`. */
  head: string;
  args: string[];
  /** What stands before the arguments: variables, wrappers such as `sudo`, and the program with its path. */
  prefix: string[];
  /** Where the line goes first, if it does. */
  folder: string;
}

function headOf(invocation: Invocation): string {
  const { program, args } = invocation;
  const verb = gitCall(invocation)?.verb;
  if (verb) return `git ${verb}`;
  const words = operands(args).slice(0, 2);
  const end = words.findIndex((word) => !SUBCOMMAND.test(word));
  return [program, ...(end < 0 ? words : words.slice(0, end))].join(' ');
}

/** A step knows its program only by name, and `.venv/bin/pytest` is not `pytest`. */
function asTyped(program: string, line: string): string {
  if (!line.includes(`/${program}`)) return program;
  return (
    new RegExp(String.raw`(?:^|[\s;&|(])([^\s;&|(="']*/${escapeRegExp(program)})(?!\S)`).exec(line)?.[1] ?? program
  );
}

function attemptOf(invocation: Invocation, line: string): Attempt {
  const { program, args, folder } = invocation;
  const outermost = withRunners(invocation).findLast((step: Step) => !isShell(step.program)) ?? invocation;
  const wrappers = [outermost.program, ...outermost.args].slice(0, -args.length - 1);
  const prefix = [...outermost.assignments, ...wrappers, asTyped(program, line)];
  return { program, head: headOf(invocation), args, prefix, folder };
}

export const attemptsIn = remembering((line): Attempt[] =>
  invocationsOf(line)
    .filter(({ program }) => !PREPARES.test(program))
    .map((invocation) => attemptOf(invocation, line)),
);

/** A quoted phrase may matter, as in `-k "a or b"`. A message or a script does not. */
export const withoutProse = (arg: string): string =>
  /\s/.test(arg) && (arg.length > LONGEST_PHRASE || arg.includes('\n'))
    ? (/^[\w-]+=/.exec(arg)?.[0] ?? '') + PROSE
    : arg;

export const isRelative = (folder: string): boolean => /^[^/~$]/.test(folder) && folder !== '.';

function wordsOf({ prefix, args, folder }: Attempt): string[] {
  const quoted = args.map(withoutProse).map((arg) => (arg.endsWith(PROSE) ? arg : shellWord(arg)));
  return [...(isRelative(folder) ? ['cd', shellWord(folder), '&&'] : []), ...prefix, ...quoted].map(withShortPaths);
}

/** The attempt as a note shows it. A long one loses the words that it shares with `other`, never those that differ. */
export function shown(attempt: Attempt, other?: Attempt): string {
  const words = wordsOf(attempt);
  const whole = words.join(' ');
  if (whole.length <= SHOWN || !other) return brief(whole, SHOWN);
  const shared = new Set(wordsOf(other));
  const leading = words.length - attempt.args.length - 1 + LEADING_WORDS;
  const kept = words.map((word, index) => (index < leading || !shared.has(word) ? word : PROSE));
  return kept.filter((word, index) => word !== PROSE || kept[index - 1] !== PROSE).join(' ');
}

/** The program, or a wrapper around it, has this name. */
export const startsWith = ({ program, prefix }: Attempt, name = ''): boolean =>
  program === name || prefix.includes(name);

/** The script of `node -e` or `python -c`, which is written for one use. */
export function scriptOf({ program, args }: Attempt): string | undefined {
  const option = INTERPRETER.test(program) ? args.findIndex((arg) => TAKES_SCRIPT.test(arg)) : -1;
  return option < 0 || operands(args.slice(0, option)).length ? undefined : args[option + 1];
}

/** `cd /srv/shop/api` is `cd api` to one who is in `/srv/shop`. */
export function seenFrom(cwd: string | undefined, attempt: Attempt): Attempt {
  const isBelow = cwd && attempt.folder.startsWith(`${cwd}/`);
  return isBelow ? { ...attempt, folder: attempt.folder.slice(cwd.length + 1) } : attempt;
}

/** Which of a line's programs the error came from: the one that it names, or else the last that did any work. */
export function culpritOf(line: string, error: string): Attempt | undefined {
  const attempts = attemptsIn(line);
  if (attempts.length === 1) return attempts[0];
  const missing = missingProgram(error);
  const words = new Set(error.split(/[\s:'"`]+/));
  const isNamed = (arg: string): boolean => (arg.length > 3 ? /\W/.test(arg) : /^-\w/.test(arg)) && words.has(arg);
  return (
    attempts.find((attempt) => startsWith(attempt, missing)) ??
    attempts.find(({ args }) => args.some(isNamed)) ??
    attempts.find(({ program }) => error.startsWith(`${program}:`)) ??
    attempts.findLast((attempt) => !isViewing(attempt)) ??
    attempts[0]
  );
}

export const isViewing = ({ program, args }: Attempt): boolean =>
  purposeOf([program, ...args.map(withoutProse).map(shellWord)].join(' ')).viewing;

/** A call of any other tool, as a note shows it. */
export function shownCall({ action, tool, text }: ToolEvent): string {
  const subject = action === 'delegate' ? '' : brief(text, 60);
  return subject ? `${tool}: ${subject}` : tool;
}
