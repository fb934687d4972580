import { purposeOf } from '../../clients/commands.ts';
import { isCommand, spelt } from '../../shell/commands.ts';
import type { Step } from '../../shell/step.ts';
import type { Attempt, Deed } from '../attempt.ts';
import { either, quoted, type RuleKind } from '../kind.ts';
import { type Done, describeOrder, editedBy, evaluateOrder, looksBack, ORDER_FIELDS, type Order } from '../order.ts';
import { isMatch } from '../patterns.ts';
import { mayRunAnything, runsOf } from '../scripts.ts';

/** A command must have passed since the last edit. */
export interface RequireCommand extends Order {
  kind: 'require-command';
  /** `*` is any, for use with `containing`. */
  command: string;
  /** Others that do as well. */
  or?: string[];
  /** Its line must match this. */
  containing?: string;
}

/** What a commit prints when its hooks run checks. */
const HOOKS_RAN = /\bpass(?:ed|ing)?\b|lint-staged|lefthook|husky|^\$ |^> /im;

function runsIn(rule: RequireCommand, steps: readonly Step[], attempt: Attempt): Step[] {
  if (rule.containing && !isMatch(rule.containing, attempt.action.subject)) return [];
  if (rule.command === '*') return [...steps];
  return [rule.command, ...(rule.or ?? [])].flatMap((command) => runsOf(command, steps, attempt));
}

/** A line has one exit code and one output, however many programs it runs. */
function outcomeOf(run: Step, { attempt, outcome, maskedFailure, failedChecks = [] }: Deed): Done {
  if (outcome === 'ok') return 'yes';
  if (outcome !== 'failed') return outcome === 'unknown' ? 'maybe' : 'failed';
  const later = attempt.steps.slice(attempt.steps.indexOf(run) + 1).filter(({ runner }) => !runner);
  // With nothing after it to hide its exit code, a failure that only the output shows is the run's own logging.
  if (maskedFailure && !later.length) return 'yes';
  const isBlamed = purposeOf(spelt(run)).checks.some((check) => failedChecks.includes(check));
  return isBlamed || later.every((step) => purposeOf(spelt(step)).viewing) ? 'failed' : 'maybe';
}

function doneBy(rule: RequireCommand, deed: Deed): Done {
  const { attempt, outcome, output = '' } = deed;
  const { steps } = attempt;
  const run = runsIn(rule, steps, attempt).at(-1);
  if (run) return editedBy(attempt, rule, { from: steps.indexOf(run) + 1 }) ? 'no' : outcomeOf(run, deed);
  const isUnseen = (step: Step): boolean =>
    mayRunAnything(step, attempt) || (isCommand(step, 'git commit') && HOOKS_RAN.test(output));
  return outcome !== 'failed' && steps.some(isUnseen) ? 'maybe' : 'no';
}

function named({ command, or = [], containing }: RequireCommand): string {
  const commands = command === '*' ? 'a command' : either([command, ...or].map(quoted));
  return containing ? `${commands} that matches /${containing}/` : commands;
}

export const requireCommand: RuleKind<RequireCommand> = {
  name: 'require-command',
  fields: {
    command: { type: 'command', required: true },
    or: { type: 'command', list: true },
    containing: { type: 'pattern' },
    ...ORDER_FIELDS,
  },
  describe: (rule) => `require ${named(rule)} to pass ${describeOrder(rule)}`,
  fault: ({ command, containing }) => (command === '*' && !containing ? '"*" needs "containing"' : undefined),
  looksBack,
  evaluate: (rule, attempt, earlier) =>
    evaluateOrder(rule, attempt, earlier, {
      undone: `${named(rule)} has not passed`,
      doneBy: (deed) => doneBy(rule, deed),
      doneIn: (steps) => runsIn(rule, steps, attempt).length > 0 || steps.some((step) => mayRunAnything(step, attempt)),
    }),
};
