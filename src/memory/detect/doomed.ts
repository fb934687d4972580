import { anyOf } from '../../base/text.ts';
import type { Step } from '../../shell/step.ts';
import { stepsOf } from '../../shell/steps.ts';
import { missingProgram } from './errors.ts';

// Some errors say that a command can never work as it is put: the program, the subcommand or the option does not exist.

const NO_SUCH_OPTION =
  /\b(?:unknown|unrecognized|invalid|illegal|unexpected|no such) (?:shorthand )?(?:flag|option|argument|switch)\b|flag provided but not defined/i;
const NO_SUCH_TASK = anyOf(
  [
    /missing script|script not found|(?:unknown|unrecognized) (?:sub)?command|no such (?:(?:sub)?command|task)/,
    /no rule to make target|is not a \w+ command/,
  ],
  'i',
);
const SUBCOMMAND = /^[a-z][a-z:_-]*$/;
const PLAIN = /^[\w./:@=+ -]+$/;

/** In `rtk git -C x`, the error may be the wrapper's, so the wrapper is part of what cannot work. */
function withOption({ program, args, runner }: Step, option: string): string {
  const wrapper = runner?.args[0] === program ? [runner.program] : [];
  const end = args.findIndex((word) => !SUBCOMMAND.test(word));
  return [...wrapper, program, ...args.slice(0, Math.min(end, program === 'git' ? 1 : 2)), option].join(' ');
}

function blamedOption(steps: Step[], error: string, named: string[]): string | undefined {
  // BSD's tools name the letter alone: "invalid option -- P".
  const letter = / -- '?(\w)'?$/.exec(error)?.[1];
  const blamed = (step: Step): string | undefined =>
    letter && error.startsWith(`${step.program}:`)
      ? `-${letter}`
      : step.args
          .map((arg) => arg.replace(/=.*/, ''))
          .find((arg) => /^-./.test(arg) && arg !== '--' && named.includes(arg));
  const step = steps.findLast(blamed);
  return step && withOption(step, blamed(step) ?? '');
}

/** The part of a command line that its error says cannot work. Undefined for any error that may pass. */
export function doomedPart(line: string, error: string): string | undefined {
  const missing = missingProgram(error);
  if (!missing && !NO_SUCH_OPTION.test(error) && !NO_SUCH_TASK.test(error)) return undefined;
  const steps = stepsOf(line).filter(({ guessed, remote }) => !guessed && !remote);
  if (missing) return steps.some(({ program, launched }) => program === missing && !launched) ? missing : undefined;
  // What stands in quotation marks is what is blamed. The other words may be the program's own name.
  const quoted = error.match(/(?<=["'`‘])[^\s"'`‘’]+(?=["'`’])/g);
  const named = (quoted ?? error.split(/[\s,]+/)).map((word) => word.replace(/[.:]$|=.*/, ''));
  const at = ({ args }: Step): number =>
    args.slice(0, 3).findLastIndex((arg) => named.includes(arg) && !arg.startsWith('-'));
  const step = NO_SUCH_TASK.test(error) ? steps.find((one) => at(one) >= 0) : undefined;
  const part = step ? [step.program, ...step.args.slice(0, at(step) + 1)].join(' ') : blamedOption(steps, error, named);
  return part && PLAIN.test(part) ? part : undefined;
}
