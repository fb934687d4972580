import type { Signals } from '../model.ts';
import { round } from '../rules/coverage.ts';
import type { Metrics } from '../rules/metrics.ts';
import { type Advice, MOST_THRASH, STALLED_PASSES } from '../rules/verdict.ts';
import { figure, some } from '../wording.ts';

// What the OCA is told that a pass means.

const CHURN_DECAY = 0.6;
const CHURN_TOLERANCE = 0.05;

/** What a pass leads one to expect of the next. Pass 1 has no churn to go by. */
export function forecastFrom({ churn, surprise }: Signals): { churn: number; confidence: number } | null {
  if (churn === null) return null;
  const confidence = Math.min(0.95, Math.max(0.05, 0.75 - (surprise ?? 0)));
  return { churn: round(churn * CHURN_DECAY), confidence: round(confidence) };
}

export const forecastText = (churn: number): string => `churn ${churn}, within ${CHURN_TOLERANCE}`;

export function testForecast(expected: number, actual: number): { confirmed: boolean; miss: number } {
  const miss = round(Math.abs(expected - actual));
  return { confirmed: miss <= CHURN_TOLERANCE, miss };
}

export interface Concern {
  type: string;
  /** From 0.7, it tips a later pass towards `escalate` for as long as it is open. */
  severity: number;
  description: string;
  remedy: string;
}

export const skippedDeliberation = (pass: number, why: string): Concern => ({
  type: 'deliberation_skipped',
  severity: 0.4,
  description: `Pass ${pass} heard no perspective: ${why}`,
  remedy: 'Hear all four in the next pass.',
});

export function concernsOf(metrics: Metrics, { reason }: Advice, previous: Signals | undefined): Concern[] {
  const { pass, coverage, ungraded, thrash, stall, shakyMustFindings } = metrics;
  const concerns: Concern[] = [];
  const raise = (type: string, severity: number, what: string, remedy: string): void =>
    void concerns.push({ type, severity, description: `Pass ${pass} ${what}.`, remedy });

  if (thrash !== null && thrash > MOST_THRASH)
    raise('thrashing', 0.8, `undid earlier work: thrash ${figure(thrash)}`, 'Let other perspectives lead.');
  if (ungraded.length && previous && previous.coverage < 1 && coverage <= previous.coverage)
    raise('stuck', 0.7, `gained no coverage, and left ${some(ungraded)} ungraded`, 'Grade those units first.');
  if (stall >= STALLED_PASSES && reason !== 'converged')
    raise(
      'perseveration',
      0.7,
      `made ${stall} in a row that moved nothing and did not converge`,
      'Read wider evidence.',
    );
  if (shakyMustFindings.length)
    raise('low_confidence', 0.5, `still guesses at ${some(shakyMustFindings)}`, 'Get evidence, or lower the severity.');
  return concerns;
}
