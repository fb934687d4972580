import { isBare, isCommand, isQuery, mayHideOptions, spelt, stemOf } from '../../shell/commands.ts';
import { workspaceOf } from '../../shell/launchers.ts';
import { inputOf } from '../../shell/printed.ts';
import { type Step, withRunners } from '../../shell/step.ts';
import { ASSIGNMENT, setOf } from '../../shell/words.ts';
import type { Attempt } from '../attempt.ts';
import { fits } from '../globs.ts';
import { either, listed, quoted, type RuleKind } from '../kind.ts';
import { isMatch } from '../patterns.ts';

export interface DenyCommand {
  kind: 'deny-command';
  /** With any further arguments. `*` is any program. */
  command: string;
  /** Only when it lacks one of these options or variables. */
  without?: string[];
  /** Only when it names no file, test or value. */
  bare?: boolean;
  /** Only when its words match this. */
  matching?: string;
  /** Only in these folders. `.` is the top of the project, and no folder below it. */
  inFolder?: string[];
  onBranch?: string[];
  /** Longer forms of the command, or programs that may run it. */
  except?: string[];
  /** A name alone is denied behind `npx`, `uv run` and the like too. */
  viaLaunchers?: boolean;
}

const SHELL_OWN = setOf('cd pushd popd export set unset source . echo printf true false test [ read exit wait sleep');

/** Options and variables are added to the command. Anything else is a command of its own. */
function completed(command: string, words: string): string {
  if (words.startsWith('-')) return `${command} ${words}`;
  return ASSIGNMENT.test(words) && !words.includes(' ') ? `${words} ${command}` : words;
}

function isNamed(rule: DenyCommand, step: Step): boolean {
  if (rule.command === '*') return !step.runner && !step.feeder && step.program !== '' && !SHELL_OWN.has(step.program);
  return isCommand(step, rule.command, Boolean(rule.viaLaunchers || rule.bare || rule.without));
}

function isExcepted({ command, except = [], without }: DenyCommand, step: Step): boolean {
  const own = command === '*' ? step.program : command;
  // Only what a program's own words say counts here, so a guess at a wrapper is as good as the wrapper.
  const has = (words: string): boolean =>
    withRunners(step).some((one) => isCommand({ ...one, guessed: false }, completed(own, words), true));
  return except.some(has) || (without !== undefined && (without.every(has) || isQuery(step) || mayHideOptions(step)));
}

function isPlaced({ inFolder, onBranch }: DenyCommand, step: Step, attempt: Attempt): boolean {
  const folder = attempt.folderOf(step);
  if (folder === undefined) return false;
  const isIn = (glob: string): boolean =>
    glob === '.' || folder === '.'
      ? glob === folder || glob === '**'
      : [folder, `${folder}/x`].some((name) => attempt.covers([glob], name));
  if (inFolder && (withRunners(step).some((one) => workspaceOf(one).byName) || !inFolder.some(isIn))) return false;
  const branch = onBranch && attempt.branchAt(step);
  return !onBranch || (branch !== undefined && onBranch.some((name) => fits(name, branch)));
}

function breaks(rule: DenyCommand, step: Step, attempt: Attempt): boolean {
  if (!isNamed(rule, step) || isExcepted(rule, attempt.inFull(step) ?? step)) return false;
  if (rule.bare && !isBare(step, rule.command)) return false;
  if (rule.matching && !isMatch(rule.matching, [step.program, ...step.args, inputOf(step)].join(' ').trim()))
    return false;
  // These are the project's conventions, which do not reach a scratch repository.
  const isConvention = rule.inFolder || rule.onBranch || rule.without || rule.bare;
  return !isConvention || isPlaced(rule, step, attempt);
}

export const denyCommand: RuleKind<DenyCommand> = {
  name: 'deny-command',
  fields: {
    command: { type: 'command', required: true, original: true },
    without: { type: 'text', list: true },
    bare: { type: 'flag' },
    matching: { type: 'pattern' },
    inFolder: { type: 'text', list: true },
    onBranch: { type: 'text', list: true },
    except: { type: 'text', list: true },
    viaLaunchers: { type: 'flag' },
  },
  describe: ({ command, without, bare, matching, inFolder, onBranch, except }) =>
    [
      command === '*' ? 'deny any command' : `deny the command "${command}"`,
      without ? ` without ${without.join(' and ')}` : '',
      bare ? ' with no arguments' : '',
      matching ? ` that matches /${matching}/` : '',
      inFolder ? ` in ${either(inFolder.map((folder) => (folder === '.' ? 'the top folder' : folder)))}` : '',
      onBranch ? ` on ${either(onBranch)}` : '',
      listed(', except', except?.map(quoted)),
    ].join(''),
  fault({ without = [] }) {
    const stray = without.find((words) => !words.startsWith('-') && !ASSIGNMENT.test(words));
    return stray && `"without" takes options such as --draft, or variables such as CI=1, and not "${stray}"`;
  },
  evaluate(rule, attempt) {
    if (!attempt.mayRun(stemOf(rule.command))) return [];
    // A push that is written out again is not among the steps, and has no place of its own in the line.
    const steps = rule.onBranch ? attempt.steps : attempt.commands;
    const subjects = steps.filter((step) => breaks(rule, step, attempt)).map(spelt);
    return [...new Set(subjects)].map((subject) => ({ subject, path: null, effect: `It would run: ${subject}` }));
  },
};
