import { gistOf } from '../../guards/overlap.ts';
import { groupBy } from '../../memory/dream/claims.ts';
import type { Proposal } from '../../notes/proposals.ts';

// Which of the waiting proposals a newcomer is shown. The rest wait for `reins review`.

const MOST_RULES = 4;
const MOST_NOTES = 3;

/** It would refuse calls that the person mostly wanted. */
const wouldHinder = ({ rule, backtest }: Proposal): boolean =>
  !rule?.action && backtest !== undefined && backtest.wanted * 2 > backtest.matches;

const matchesOf = (guards: Proposal[]): number =>
  guards.reduce((sum, { backtest }) => sum + (backtest?.matches ?? 0), 0);

/**
 * The guards of the best few rules, by rule: one written line may need several. `waiting` is strongest first. What the
 * person wrote down comes before what reins has inferred.
 */
export function bestGuards(waiting: Proposal[]): Proposal[][] {
  const sound = waiting.filter((one) => one.action === 'create' && !wouldHinder(one));
  const distinct = new Map<string, Proposal>();
  for (const guard of [...sound.filter(({ written }) => written), ...sound.filter(({ written }) => !written)])
    if (guard.rule && !distinct.has(gistOf(guard.rule))) distinct.set(gistOf(guard.rule), guard);
  const byRule = groupBy([...distinct.values()], ({ written, id }) => written?.id ?? id);
  const best = byRule.slice(0, MOST_RULES);
  // However many rules are written, the trouble that history shows most is not left out for one that matters less.
  const inferred = byRule.find(([guard]) => !guard?.written);
  if (!inferred || best.includes(inferred)) return best;
  return best.some((guards) => matchesOf(guards) < matchesOf(inferred)) ? [...best, inferred] : best;
}

/** What the person asked for in the most sessions. */
export const bestNotes = (waiting: Proposal[]): Proposal[] =>
  waiting
    .filter(({ kind, action, prevalence }) => kind === 'preference' && action === 'create' && prevalence.k > 1)
    .sort((a, b) => b.prevalence.k - a.prevalence.k)
    .slice(0, MOST_NOTES);
