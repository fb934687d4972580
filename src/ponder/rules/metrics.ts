import type { Deliberation, LedgerRecord, Prediction, Session, Signals } from '../model.ts';
import { OPS, type Op, VOICES, type Voice } from '../vocabulary.ts';
import { type Coverage, countFindings, coverageOf, type FindingCounts, openMusts, round, share } from './coverage.ts';
import { type Reversal, reversalsOf } from './reversals.ts';
import { State } from './state.ts';

export const STILL_CHURN = 0.02;
export const SURE_CONFIDENCE = 0.5;

export interface Metrics extends Signals, Coverage {
  pass: number;
  voiceNames: Voice[];
  deliberationSkipped: boolean;
  deltaVoiceNames: Voice[];
  predictedChurn: number | null;
  claim: string | null;
  findings: FindingCounts;
  deltas: { total: number; byOp: Record<Op, number>; seeded: number; revisions: number };
  reversals: Reversal[];
  shakyMustFindings: string[];
  /** A pass that has any is not quiet, however small they look among all the findings. */
  newMustFindings: string[];
  minPasses: number;
  maxPasses: number;
}

export interface PassFacts {
  session: Pick<Session, 'pass' | 'minPasses' | 'maxPasses' | 'history'>;
  records: LedgerRecord[];
  state: State;
  prediction: Prediction | null;
  deliberation: Deliberation | null;
}

export const voicesOf = (deliberation: Deliberation | null): Voice[] =>
  VOICES.filter((voice) => deliberation?.[voice]).sort();

export const deltaVoicesOf = (deltas: LedgerRecord[]): Voice[] =>
  VOICES.filter((voice) => deltas.some(({ perspective }) => perspective === voice)).sort();

export const countOps = (deltas: LedgerRecord[]): Record<Op, number> =>
  Object.fromEntries(OPS.map((op) => [op, deltas.filter((delta) => delta.op === op).length])) as Record<Op, number>;

const isSeed = ({ op, source }: LedgerRecord): boolean => op === 'unit-seed' || source === 'grade';

/** The findings that stand as a `must` after some records. */
function mustsAfter(records: LedgerRecord[]): Set<string> {
  const state = new State();
  for (const record of records) state.apply(record);
  const standing = [...state.findings.values()].filter(({ status }) => status === 'open' || status === 'deferred');
  return new Set(standing.flatMap(({ id, severity }) => (severity === 'must' ? id : [])));
}

/** The findings that a pass's revisions added as a `must`, raised to one, or reopened as one. */
export function newMustsIn(records: LedgerRecord[], pass: number): string[] {
  const before = mustsAfter(records.filter((record) => record.pass < pass || isSeed(record)));
  return [...mustsAfter(records.filter((record) => record.pass <= pass))].filter((id) => !before.has(id));
}

export function measure({ session, records, state, prediction, deliberation }: PassFacts): Metrics {
  const { pass, minPasses, maxPasses, history } = session;
  const own = records.filter((record) => record.pass === pass);
  const revisions = own.filter((record) => !isSeed(record));
  const byOp = countOps(revisions);
  const findings = countFindings(state);
  const reversals = reversalsOf(records, state, pass);
  const musts = openMusts(state);
  const shaky = musts.filter(({ confidence }) => confidence < SURE_CONFIDENCE);
  const newMustFindings = newMustsIn(records, pass);
  const voiceNames = voicesOf(deliberation);
  const deltaVoiceNames = deltaVoicesOf(revisions);
  const { coverage, ...inventory } = coverageOf(state);

  // Pass 1 has nothing to have changed from.
  const ratio = (part: number, whole: number): number | null => (pass === 1 ? null : round(part / Math.max(1, whole)));
  const churn = ratio(revisions.length, findings.live);
  const isStill = churn !== null && churn < STILL_CHURN && !newMustFindings.length;
  return {
    pass,
    coverage,
    novelty: ratio(byOp.add, findings.live),
    churn,
    thrash: ratio(reversals.length, revisions.length),
    surprise: churn === null || !prediction ? null : round(Math.abs(prediction.churn - churn)),
    stall: isStill ? (history.at(-1)?.signals.stall ?? 0) + 1 : 0,
    confidenceFloor: share(shaky.length, musts.length),
    voices: voiceNames.length,
    voiceNames,
    deliberationSkipped: deliberation?.skipped ?? false,
    deltaVoices: deltaVoiceNames.length,
    deltaVoiceNames,
    predictedChurn: prediction?.churn ?? null,
    claim: prediction?.claim ?? null,
    ...inventory,
    findings,
    deltas: {
      total: revisions.length,
      byOp,
      seeded: own.filter(({ source }) => source === 'grade').length,
      revisions: revisions.length,
    },
    reversals,
    shakyMustFindings: shaky.map(({ id }) => id),
    newMustFindings,
    minPasses,
    maxPasses,
  };
}

export function signalsOf(metrics: Signals): Signals {
  const { coverage, novelty, churn, thrash, surprise, stall, confidenceFloor, voices, deltaVoices } = metrics;
  return { coverage, novelty, churn, thrash, surprise, stall, confidenceFloor, voices, deltaVoices };
}
