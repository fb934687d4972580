import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import type { Outcome } from '../../base/operation.ts';
import { brief, plain } from '../../base/text.ts';
import { projectAt } from '../../git/project.ts';
import { localTime } from '../../history/describe.ts';
import { grantPass, type HeldCall, heldCalls, PASS_MS } from '../held.ts';

interface Result extends Outcome {
  /** Null if the person said no. */
  allowed: (Pick<HeldCall, 'code' | 'objections'> & { until: string }) | null;
}

function find(context: Context, given?: string): HeldCall {
  const here = projectAt(context.cwd, context.env).name;
  const isMeant = ({ code, project, objections }: HeldCall): boolean =>
    code === given || (project === here && (!given || objections.some(({ guard }) => guard === given)));
  const call = heldCalls(context).find(isMeant);
  if (call) return call;
  const which = given ? `call with the code "${brief(given, 40)}"` : 'call here';
  throw failed('unknown_block', `No guard has blocked a ${which} in the last day.`, 'reins guard list');
}

const linesOf = ({ objections }: Pick<HeldCall, 'objections'>): string[] =>
  objections.map(({ guard, effect }) => `  ${guard}  ${effect}`);

export async function run({ code: given, yes }: { code?: string; yes: boolean }, context: Context): Promise<Result> {
  const call = find(context, given);
  const { code, time, objections } = call;
  const preview = plain([`Blocked at ${localTime(time)}:`, ...linesOf(call)].join('\n'));
  if (!(await consent(context, { yes, preview, question: 'Let this one call through?' })))
    return { allowed: null, warnings: [], next: null };
  grantPass(context, code);
  return {
    allowed: { code, objections, until: new Date(context.now() + PASS_MS).toISOString() },
    warnings: [],
    next: null,
  };
}

export function render({ allowed }: Result): string {
  if (!allowed) return 'Nothing changed.';
  return ['Allowed once, within the next hour:', ...linesOf(allowed), 'Have the agent make the same call again.'].join(
    '\n',
  );
}
