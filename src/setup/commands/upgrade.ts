import type { Context } from '../../base/context.ts';
import { planMigration } from '../config-file.ts';
import { startReleaseClock } from '../housekeeping.ts';
import { scopeOf } from '../scope.ts';
import { converge, type Input, type Result } from './refresh.ts';

export { render } from './refresh.ts';

export async function run(input: Input, context: Context): Promise<Result> {
  const result = await converge(input, context, 'upgrade', input.user ? undefined : planMigration);
  if (result.applied) startReleaseClock(context, scopeOf(context, input.user), true);
  return result;
}
