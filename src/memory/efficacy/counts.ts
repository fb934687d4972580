import type { Context } from '../../base/context.ts';
import { withHistory } from '../../history/history.ts';
import type { Session } from '../../history/session.ts';
import { keepTallies, type Observed, observe } from '../observed.ts';
import type { Tally } from '../tallies.ts';

export interface Counts {
  /** Of every session that reins has ever seen. */
  tallies: Tally[];
  /** All that history holds now, subagents included. */
  sessions: Session[];
  observed: Observed;
  warnings: string[];
}

export async function currentTallies(context: Context): Promise<Counts> {
  const seen = await withHistory(context, (history) => ({
    sessions: history.sessions,
    observed: observe(history),
    warnings: history.warnings,
  }));
  const { tallies, warnings } = await keepTallies(context, seen.observed);
  return { ...seen, tallies, warnings: [...seen.warnings, ...warnings] };
}
