import { plural } from '../../base/text.ts';
import type { Signals, Verdict } from '../model.ts';
import type { Decision } from '../vocabulary.ts';
import { counted, figure, some } from '../wording.ts';
import { type Metrics, SURE_CONFIDENCE } from './metrics.ts';

const ENOUGH_VOICES = 3;
export const MOST_THRASH = 0.25;
const QUIET_NOVELTY = 0.05;
export const QUIET_CHURN = 0.1;
export const STALLED_PASSES = 2;
const HIGH_SEVERITY = 0.7;

/** Something that an outside memory holds against this audit. */
export interface Observation {
  type: string;
  severity: number;
  description: string;
}

export interface Advice {
  verdict: Verdict;
  reason:
    | 'coverage'
    | 'min-passes'
    | 'thrash'
    | 'perseveration'
    | 'low-confidence'
    | 'insufficient-perspectives'
    | 'converged'
    | 'budget'
    | 'oca-observations'
    | 'default';
  /** A rule's stable id, which is not its place in the order. */
  rule: number;
  message: string;
  notes: string[];
}

export interface Situation {
  metrics: Signals &
    Pick<
      Metrics,
      'pass' | 'minPasses' | 'maxPasses' | 'ungraded' | 'removedUngraded' | 'shakyMustFindings' | 'newMustFindings'
    >;
  /** The pass before, unless it found a new `must`. */
  previous: Signals | undefined;
  /** The lens's word for a unit. */
  noun: string;
  observations: Observation[];
}

const advice = (
  rule: number,
  verdict: Verdict,
  reason: Advice['reason'],
  message: string,
  notes: string[] = [],
): Advice => ({
  verdict,
  reason,
  rule,
  message,
  notes,
});

const isReviewed = ({ voices, confidenceFloor }: Signals): boolean => voices >= ENOUGH_VOICES && confidenceFloor === 0;

const isQuiet = ({ novelty, churn }: Signals): boolean =>
  novelty !== null && churn !== null && novelty < QUIET_NOVELTY && churn < QUIET_CHURN;

const isSettled = (signals: Signals | undefined): boolean => !!signals && isQuiet(signals) && isReviewed(signals);

const outOfBudget = (maxPasses: number): string =>
  `The budget of ${plural(maxPasses, 'pass', 'passes')} is spent. This is a budget stop, not convergence.`;

function unreviewed({ metrics }: Situation): Advice {
  const { pass, maxPasses, stall, voices, confidenceFloor, shakyMustFindings } = metrics;
  const doubts = [
    ...(confidenceFloor > 0
      ? [`Open must findings are below ${SURE_CONFIDENCE} confidence: ${some(shakyMustFindings)}.`]
      : []),
    ...(voices < ENOUGH_VOICES
      ? [`Only ${voices} of 4 perspectives spoke, and convergence needs ${ENOUGH_VOICES}.`]
      : []),
  ];
  if (pass >= maxPasses) return advice(5, 'stop', 'budget', outOfBudget(maxPasses), doubts);
  const reason = confidenceFloor > 0 ? 'low-confidence' : 'insufficient-perspectives';
  if (stall < STALLED_PASSES) return advice(5, 'continue', reason, doubts.join(' '));
  return advice(
    5,
    'escalate',
    reason,
    `${doubts.join(' ')} Nothing has moved for ${stall} passes, so try another way.`,
  );
}

/** The first rule that matches gives the advice. */
export function advise(situation: Situation): Advice {
  const { metrics, previous, noun, observations } = situation;
  const { pass, minPasses, maxPasses, ungraded, removedUngraded, novelty, churn, thrash, stall } = metrics;
  if (ungraded.length) {
    const notes = removedUngraded.length
      ? [`Deleted without a grade, and so still counted: ${some(removedUngraded, 50)}. Deleting is not looking.`]
      : [];
    const message = `${counted(ungraded.length, noun)} still to grade. The audit cannot stop before that.`;
    return advice(1, 'blocked', 'coverage', message, notes);
  }
  if (pass < minPasses) return advice(2, 'continue', 'min-passes', `This is pass ${pass} of at least ${minPasses}.`);
  if (thrash !== null && thrash > MOST_THRASH) {
    const remedy = 'Let other perspectives lead, read wider evidence, or split the subject.';
    return advice(3, 'escalate', 'thrash', `Thrash is ${figure(thrash)}: the passes undo each other. ${remedy}`);
  }
  if (!isReviewed(metrics)) return unreviewed(situation);

  const movement = `Novelty is ${figure(novelty)} and churn ${figure(churn)}`;
  const isCalm = isQuiet(metrics) && !metrics.newMustFindings.length;
  if (isCalm && isSettled(previous))
    return advice(6, 'stop', 'converged', `${movement}, after a pass as quiet. The findings have settled.`);
  if (stall >= STALLED_PASSES) {
    const message = `Nothing has moved for ${stall} passes, but the one before this lacked voices or confidence.`;
    return advice(4, 'stop', 'perseveration', message);
  }
  if (pass >= maxPasses) return advice(7, 'stop', 'budget', outOfBudget(maxPasses));

  const serious = observations.filter(({ severity }) => severity >= HIGH_SEVERITY);
  if (serious.length) {
    const message = `${plural(serious.length, 'serious observation')} about this audit still open.`;
    return advice(
      8,
      'escalate',
      'oca-observations',
      message,
      serious.map(({ description }) => description),
    );
  }
  if (churn === null) return advice(8, 'continue', 'default', 'One pass cannot show that the findings have settled.');
  const outlook = isCalm ? 'One more pass like this one converges.' : 'The findings are still moving.';
  return advice(8, 'continue', 'default', `${movement}. ${outlook}`);
}

/** `blocked` forbids a stop and prefers neither of the other two, so nothing overrides it. */
export const isOverride = (verdict: Verdict, decision: Decision): boolean =>
  verdict !== 'blocked' && verdict !== decision;

export function voiceWarnings(spoke: string[]): string[] {
  if (spoke.length >= ENOUGH_VOICES) return [];
  return [
    `This pass heard ${spoke.length} of 4 voices (${spoke.join(', ') || 'nobody'}), and convergence needs ${ENOUGH_VOICES}. ` +
      'A stop on it should explain that in --why.',
  ];
}
