import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { carryOut, rememberCompiled } from '../apply.ts';
import { sweepTemporaries } from '../housekeeping.ts';
import { type Installation, openInstallation } from '../installation.ts';
import { isIdle, makePlan, type Plan } from '../plan.ts';
import { commandIn, type Scope, scopeOf } from '../scope.ts';
import { driftOf, listSteps, type Step, stepsOf } from '../summary.ts';

export interface Input {
  check: boolean;
  dryRun: boolean;
  user: boolean;
  /** For tasks: a project's first standard or TODO list must not stop them all until its line is compiled. */
  lenient?: boolean;
}

export interface Result extends Outcome {
  changes: Step[];
  applied: boolean;
}

/** Whether the byline is there is one person's choice, and no drift for another. */
export const forChecking = (context: Context): Context => ({
  ...context,
  env: { ...context.env, REINS_NO_ATTRIBUTION: undefined },
});

/** What a preview says of a hand edit, which it has not saved yet. */
export const foreseen = (warnings: string[]): string[] =>
  warnings.map((warning) => warning.replace('The edit is saved', 'The edit will be saved'));

async function planRefresh(
  context: Context,
  scope: Scope,
  lenient: boolean | undefined,
  prepare?: (installation: Installation) => void,
): Promise<Plan> {
  const installation = await openInstallation(context, scope);
  // Putting reins in is the person's decision, and stays so after an uninstall has left reins.toml behind.
  if (!installation.installed) throw refused('not_set_up', 'reins is not set up here.', commandIn(scope, 'setup'));
  prepare?.(installation);
  const plan = await makePlan(installation);
  if (!lenient || !driftOf(plan).length) return plan;
  const kept = await makePlan({ ...(await openInstallation(context, scope)), keepsTopics: true });
  return driftOf(kept).length ? plan : kept;
}

export async function converge(
  input: Input,
  context: Context,
  verb: string,
  prepare?: (installation: Installation) => void,
): Promise<Result> {
  const scope = scopeOf(context, input.user);
  const plan = await planRefresh(input.check ? forChecking(context) : context, scope, input.lenient, prepare);
  if (input.check) {
    const [changes, warnings] = [driftOf(plan), foreseen(plan.warnings)];
    if (!changes.length) return { changes, applied: false, warnings, next: null };
    const message = `${plural(changes.length, 'path is', 'paths are')} out of date:\n${listSteps(changes)}`;
    throw failed('drift', message, commandIn(scope, verb)).with({ changes, warnings });
  }
  if (input.dryRun)
    return {
      changes: stepsOf(plan),
      applied: false,
      warnings: foreseen(plan.warnings),
      next: isIdle(plan) ? null : commandIn(scope, verb),
    };
  if (isIdle(plan)) rememberCompiled(plan);
  const done = isIdle(plan) ? plan : await carryOut(scope, () => planRefresh(context, scope, input.lenient, prepare));
  sweepTemporaries(context, scope);
  return { changes: stepsOf(done), applied: true, warnings: done.warnings, next: null };
}

export const run = (input: Input, context: Context): Promise<Result> => converge(input, context, 'refresh');

export function render({ changes, applied }: Result, style: Style): string {
  if (!changes.length) return 'Everything is up to date.';
  return `${listSteps(changes, style.path)}\n\n${applied ? `Made ${plural(changes.length, 'change')}.` : 'This is a preview. Nothing was changed.'}`;
}
