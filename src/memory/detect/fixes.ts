import { anyOf } from '../../base/text.ts';
import { stepsOf } from '../../shell/steps.ts';
import { operands, setOf } from '../../shell/words.ts';
import { type Attempt, isRelative, scriptOf, startsWith, withoutProse } from './attempts.ts';
import type { Cause } from './causes.ts';
import { missingProgram } from './errors.ts';

// Whether a command that passed is a fix for one that failed. It must do the same job, and be safe to advise.

/** With one of these a command passes because it goes round a safeguard, or because it does nothing. */
export const OVERRIDE = anyOf(
  [
    /^--?(?:force|admin|insecure|hard|unsafe|dangerously|bypass|skip|ignore|allow|accept|legacy|break|trusted|overwrite)/,
    /^--no-(?:verify|check|gpg|sandbox|frozen|strict|ssl|hooks|lint|typecheck|deps|config)/,
    /^(?:--?help|help|-h|--version|--dry-run|--list\w*|--collect-only|--passWithNoTests|--update-?snapshots?)$/,
    /^\w*(?:SKIP|FORCE|DISABLE|BYPASS|INSECURE|UNAUTHORIZED|NO_VERIFY|HUSKY|LEFTHOOK)\w*=|hooksPath=|sslVerify=/,
  ],
  'i',
);
/** These are overrides for some programs and harmless for others, so they are only refused as the change itself. */
const MAYBE_OVERRIDE = /^(?:-[a-zA-Z]{0,2}[fDkny]|--yes|--delete\S*|--prune|--no-fail\S*|\+\S+)$/;
const DESTRUCTIVE = anyOf([
  /^(?:sudo|doas|rm|rmdir|rimraf|shred|dd|mv|kill|pkill|killall|kill-port|fuser|chown|777)$/,
  /(?:^|[:_-])(?:reset|clean|restore|stash|drop|prune|purge|wipe|truncate|destroy|delete|uninstall|down)(?:$|[:_-])/,
]);
/** They pick some of the tests or files, or only change what is printed. */
const NARROWS = /^--?(?:run|t|k|m|g|p|e|F|grep|filter|only|exclude|project|package|short|changed|new|lib|test[\w-]*)\b/;
const COSMETIC = /^--?(?:v+|verbose|q|quiet|s|silent|no-color|color|no-pager|reporter|debug)(?:=|$)/;
/** Programs that can stand in for one another. */
const ALIKE = ['npm pnpm yarn bun', 'npx bunx pnpx', 'docker podman', 'node bun tsx ts-node', 'py python python3'].map(
  setOf,
);
const SETS_UP = /(?:^|:)(?:install|i|ci|sync|download|tidy|generate|codegen|build|migrate|up|start|trust|use)(?:$|:)/;

function isRisky({ prefix, args }: Attempt): boolean {
  const words = [...prefix, ...args].filter((word) => !/\s/.test(word));
  return words.some((word) => OVERRIDE.test(word) || (!word.includes('/') && DESTRUCTIVE.test(word)));
}

/** It installs, builds or starts something, and may be why the same command then passes. */
export function isPreparation(attempt: Attempt): boolean {
  const { program, args } = attempt;
  if (program === 'chmod') return args[0] === '+x';
  const verbs = operands(args).slice(0, 3);
  return !isRisky(attempt) && verbs.some((verb) => SETS_UP.test(verb));
}

/** `python3` for `python`, `gsed` for `sed`, `pnpm` for `npm`. */
const standsIn = (program: string, other: string): boolean =>
  other.replace(/[\d.]+$/, '') === program.replace(/[\d.]+$/, '') ||
  other === `g${program}` ||
  ALIKE.some((family) => family.has(program) && family.has(other));

/** False if the line lacks the subcommand, or the program and its like, and so need not be parsed. */
export function mayRetry({ attempt, cause, error }: Failure, line: string): boolean {
  const { program, head } = attempt;
  const subcommand = head.split(' ')[1] ?? '';
  if (cause !== 'lock' && !line.includes(subcommand) && !error.includes(subcommand)) return false;
  const names = ALIKE.filter((family) => family.has(program)).flatMap((family) => [...family]);
  return [program.replace(/[\d.]+$|-.*/, ''), ...names].some((name) => line.includes(name));
}

/** The arguments with which `next` runs the program that failed, or its like. Undefined for a bystander. */
function argumentsFor({ program }: Attempt, next: Attempt): string[] | undefined {
  if (standsIn(program, next.program)) return next.args;
  // `docker compose` for `docker-compose`.
  if (`${next.program}-${next.args[0]}` === program) return next.args.slice(1);
  const at = next.args.findIndex((arg) => standsIn(program, arg));
  if (at < 0) return undefined;
  // `uv run pytest` runs it, and `which pytest` does not.
  const steps = stepsOf([next.program, ...next.args.slice(0, at + 1)].join(' '));
  return steps.some((step) => step.program === next.args[at] && !step.guessed) ? next.args.slice(at + 1) : undefined;
}

/** An argument that only one of two commands has. An option takes the new word after it as its value. */
function differences(args: string[], others: string[]): string[] {
  const isNew = (arg = ''): boolean => !others.includes(arg);
  const isValue = (index: number): boolean => {
    const before = args[index - 1] ?? '';
    return !args[index]?.startsWith('-') && /^-[^=]+$/.test(before) && isNew(before);
  };
  return args.filter((arg, index) => isNew(arg) && !isValue(index));
}

const isOption = (arg: string): boolean => arg.startsWith('-');

/** The error names this argument as what is wrong. */
function isBlamed(arg: string, error: string): boolean {
  const name = arg.replace(/=.*/, '');
  const words = error.split(/[\s'"`‘’,=]+/).map((word) => word.replace(/[.:]$/, ''));
  return words.includes(name) || (isOption(name) && words.includes(name.replace(/^-+/, '')));
}

/** Another address of the same thing: `pulls/7/comments/9` for `pulls/comments/9`. */
function isSameResource(before: string, after: string): boolean {
  const [first, second] = [before.split('/'), after.split('/')];
  const within = (some: string[], all: string[]): boolean => some.every((part) => all.includes(part));
  return first.length > 2 && first.at(-1) === second.at(-1) && (within(first, second) || within(second, first));
}

/** The right name of a task that does not exist: `type-check` for `typecheck`. */
function isSameTask(before: string, after: string): boolean {
  const partsOf = (name: string): string[] => name.split(/[:_-]/).map((part) => part.replace(/s$/, ''));
  const [first, second] = [partsOf(before), partsOf(after)];
  return [second, second.toReversed()].some((parts) => parts.join('') === first.join(''));
}

/** A command that failed. */
export interface Failure {
  attempt: Attempt;
  cause: Cause;
  /** It was a test run, a build or a linter. */
  isCheck: boolean;
  /** The line that matters, and all that was kept of the output. */
  error: string;
  output: string;
}

interface Change {
  removed: string[];
  added: string[];
}

/** It works on the same things. A new operand is another file or test, unless the failure's output asked for it. */
function keepsOperands({ error, output, isCheck }: Failure, change: Change): boolean {
  const [removed, added] = [operands(change.removed), operands(change.added)];
  if (!removed.length) return added.every((operand) => !isCheck && isBlamed(operand, output));
  if (removed.length > 1 || added.length !== 1) return false;
  const [before = '', after = ''] = [...removed, ...added];
  return isBlamed(before, error) ? isSameTask(before, after) : !isCheck && isSameResource(before, after);
}

/** It drops only an option that the error blames, and adds only what that error can call for. */
function keepsOptions({ error, output, cause, isCheck }: Failure, { removed, added }: Change): boolean {
  if (removed.some((arg) => isOption(arg) && !isBlamed(arg, error))) return false;
  if (added.some((arg) => MAYBE_OVERRIDE.test(arg) || (isCheck && NARROWS.test(arg)))) return false;
  return cause === 'usage' || cause === 'setup' || !added.some(isOption) || added.some((arg) => isBlamed(arg, output));
}

/** A time limit around a command makes nothing work. */
const startOf = ({ prefix }: Attempt): string =>
  prefix.filter((word) => !/^(?:time|timeout|\d+\w?)$/.test(word)).join(' ');

function dropsMissingWrapper({ attempt, error }: Failure, next: Attempt): boolean {
  const missing = missingProgram(error);
  return startsWith(attempt, missing) && !startsWith(next, missing);
}

/** Another script does another job, unless it needs the very thing that the error names. */
function keepsScript({ attempt, error, cause }: Failure, next: Attempt): boolean {
  const script = scriptOf(attempt);
  if (script === undefined || cause === 'usage') return true;
  const nextScript = scriptOf(next) ?? next.args.at(-1);
  const wanted = /(?:module|named|package) ['"]([^'"]+)/i.exec(error)?.[1];
  return nextScript === script || (wanted !== undefined && nextScript?.includes(wanted) === true);
}

/** `same`: it is the command that failed. `fix`: it does that job in another way. `other`: it does something else. */
export function likenessOf(failure: Failure, next: Attempt): 'same' | 'fix' | 'other' {
  const { attempt, error, cause } = failure;
  const before = attempt.args.map(withoutProse);
  const after = argumentsFor(attempt, next)?.map(withoutProse);
  // With no argument left, `cat` does nothing of what `cat -A` was for.
  if (!after || (before.length > 0 && after.length === 0)) return 'other';

  const matters = (arg: string): boolean => !COSMETIC.test(arg) || isBlamed(arg, error);
  const change = {
    removed: differences(before, after).filter(matters),
    added: differences(after, before).filter(matters),
  };
  const hasMoved = next.folder !== attempt.folder && isRelative(next.folder);
  // In a package's folder the same words check only that package, unless they could not run at the top.
  if (hasMoved && failure.isCheck && cause !== 'usage') return 'other';
  if (!keepsOperands(failure, change) || !keepsOptions(failure, change) || !keepsScript(failure, next)) return 'other';

  const isStartedAlike =
    startOf(attempt) === startOf(next) && !dropsMissingWrapper(failure, next) && after.length === next.args.length;
  if (isStartedAlike && !hasMoved && !change.removed.length && !change.added.length) return 'same';
  return isRisky(next) ? 'other' : 'fix';
}
