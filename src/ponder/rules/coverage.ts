import type { Finding, Tally, Unit } from '../model.ts';
import type { FindingStatus } from '../vocabulary.ts';
import type { State } from './state.ts';

export const round = (value: number, places = 4): number => Number(value.toFixed(places));

/** A part of a whole. Rounding never turns some into none, or nearly all into all. */
export function share(part: number, whole: number, places = 4): number {
  if (part === whole || part === 0) return part === 0 ? 0 : 1;
  const step = 10 ** -places;
  return round(Math.min(1 - step, Math.max(step, part / whole)), places);
}

export interface Coverage {
  coverage: number;
  units: { enumerated: number; graded: number; removed: number; removedUngraded: number; phantom: number };
  /** Every unit that keeps the gate shut, including those in `removedUngraded`. */
  ungraded: string[];
  removedUngraded: string[];
  phantoms: { id: string; verification: Unit['phantomVerification']; path: string | null; pass?: number }[];
}

/** A unit leaves the denominator only if it was graded before its removal, or is a phantom. */
export function coverageOf(state: State): Coverage {
  const all = [...state.units.values()];
  const counted = all.filter(({ removalKind }) => !removalKind || removalKind === 'removed-ungraded');
  const ungraded = counted.filter(({ id }) => !state.isGraded(id));
  const removedUngraded = ungraded.filter(({ removalKind }) => removalKind).map(({ id }) => id);
  const phantoms = all.filter(({ removalKind }) => removalKind === 'phantom');
  const graded = counted.length - ungraded.length;
  return {
    coverage: all.length && !ungraded.length ? 1 : share(graded, counted.length),
    units: {
      enumerated: counted.length,
      graded,
      removed: all.filter(({ removalKind }) => removalKind).length,
      removedUngraded: removedUngraded.length,
      phantom: phantoms.length,
    },
    ungraded: ungraded.map(({ id }) => id),
    removedUngraded,
    phantoms: phantoms.map((unit) => ({
      id: unit.id,
      verification: unit.phantomVerification,
      path: unit.phantomPath ?? null,
      pass: unit.removedInPass,
    })),
  };
}

export type FindingCounts = Record<FindingStatus | 'total' | 'live', number>;

export function countFindings({ findings }: State): FindingCounts {
  const counts = { total: findings.size, live: 0, open: 0, resolved: 0, deferred: 0, retracted: 0 };
  for (const { status } of findings.values()) counts[status]++;
  return { ...counts, live: counts.total - counts.retracted };
}

export const liveFindings = ({ findings }: State): Finding[] =>
  [...findings.values()].filter(({ status }) => status !== 'retracted');

export const openMusts = (state: State): Finding[] =>
  liveFindings(state).filter(({ status, severity }) => status === 'open' && severity === 'must');

/** It is open, and worth the person's attention. */
export const isPressing = ({ status, severity }: Finding): boolean =>
  status === 'open' && (severity === 'must' || severity === 'should');

export function tallyOf(state: State): Tally {
  const { coverage, units } = coverageOf(state);
  const { enumerated, graded } = units;
  return { enumerated, graded, coverage, open: countFindings(state).open, openMust: openMusts(state).length };
}
