import type { Context } from '../../base/context.ts';
import { withHistory } from '../../history/history.ts';
import type { Tally } from '../../records/tallies.ts';
import { keepTallies, observe } from '../observed.ts';

/** The counts of every session that reins has ever seen, with what history holds now. */
export async function currentTallies(context: Context): Promise<{ tallies: Tally[]; warnings: string[] }> {
  const seen = await withHistory(context, (history) => ({ observed: observe(history), warnings: history.warnings }));
  const { tallies, warnings } = await keepTallies(context, seen.observed);
  return { tallies, warnings: [...seen.warnings, ...warnings] };
}
