import { type Drift, describeDrift, standingOf } from '../evidence/ageing.ts';
import { Sources } from '../evidence/sources.ts';
import type {
  Deliberation,
  Finding,
  FinishedPass,
  LedgerRecord,
  Prediction,
  Session,
  Signals,
  Unit,
} from '../model.ts';
import { type Coverage, countFindings, coverageOf, type FindingCounts, liveFindings } from '../rules/coverage.ts';
import type { State } from '../rules/state.ts';
import type { Audit } from '../store/audit.ts';
import { readDeliberation, readJudgement, readPrediction } from '../store/passes.ts';
import { reconciledLedger } from '../store/reconcile.ts';
import { EFFORTS, SEVERITIES } from '../vocabulary.ts';
import { figure, shareFigure } from '../wording.ts';

export interface ReportedFinding extends Finding {
  /** How the code that it cites differs now. */
  drift: Drift[];
}

export interface UnitFindings {
  unit: Unit;
  findings: ReportedFinding[];
}

export interface ReportedPass {
  pass: number;
  prediction: Prediction | null;
  deliberation: Deliberation | null;
  /** Null until the pass is judged. */
  judged: Pick<FinishedPass, 'verdict' | 'reason' | 'signals'> | null;
  decided: FinishedPass | null;
}

/** All that a report says, in no particular format. */
export interface Report {
  slug: string;
  session: Session;
  project: string;
  passes: ReportedPass[];
  coverage: Coverage;
  counts: FindingCounts;
  /** Every unit there has been, in the order of the inventory. */
  units: Unit[];
  /** The live findings: the unit with the most pressing one first, and within a unit likewise. */
  groups: UnitFindings[];
  retracted: Finding[];
  records: LedgerRecord[];
}

/** By severity, then the lower score, the surer finding, and the smaller effort. */
function byUrgency(findings: Finding[]): Finding[] {
  const ranked = findings.map((finding) => ({
    finding,
    grade: SEVERITIES.indexOf(finding.severity) * 10 + finding.score,
    effort: EFFORTS.indexOf(finding.effort ?? 'm'),
  }));
  return ranked
    .sort((a, b) => a.grade - b.grade || b.finding.confidence - a.finding.confidence || a.effort - b.effort)
    .map(({ finding }) => finding);
}

/** Notes each finding's drift on the finding itself, so `state` is not to be stored afterwards. */
export function groupByUnit(findings: Finding[], state: State, project: string): UnitFindings[] {
  const { changed, moved } = standingOf(findings, new Sources(project));
  const drifts = new Map([...changed, ...moved].map(({ id, drift }) => [id, drift]));
  const groups = new Map<string, UnitFindings>();
  byUrgency(findings).forEach((finding) => {
    const group = groups.get(finding.unit) ?? { unit: state.units.get(finding.unit) as Unit, findings: [] };
    const reported = finding as ReportedFinding;
    reported.drift = drifts.get(finding.id) ?? [];
    group.findings.push(reported);
    groups.set(finding.unit, group);
  });
  return [...groups.values()];
}

/** What a reader should know before trusting a finding. */
export function caveatsOf({ evidenceCheck, drift }: ReportedFinding): string[] {
  const caveats = evidenceCheck.verified ? [] : [`Unverified: ${evidenceCheck.problems.join('; ')}.`];
  if (drift.length) caveats.push(`Since it was cited, ${describeDrift(drift)}.`);
  return caveats;
}

/** What each way of ending means. */
export const ENDINGS = new Map([
  ['converged', 'Two passes in a row were quiet, fully reviewed and confident.'],
  ['budget', 'It ran out of passes, and did not converge.'],
  ['perseveration', 'Nothing was moving, but it did not converge.'],
  ['override', "It was stopped against the engine's advice, and did not converge."],
  ['aborted', 'It was given up unfinished.'],
]);

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

export const SIGNAL_HEADINGS = [
  'Coverage',
  'Novelty',
  'Churn',
  'Thrash',
  'Surprise',
  'Stall',
  'Confidence floor',
  'Voices',
];

export function signalCells(signals: Signals): string[] {
  const { coverage, novelty, churn, thrash, surprise, stall, confidenceFloor, voices } = signals;
  const changes = [novelty, churn, thrash, surprise].map(figure);
  return [shareFigure(coverage), ...changes, String(stall), shareFigure(confidenceFloor), `${voices}/4`];
}

export function evidenceCounts({ groups }: Report): Record<'verified' | 'unverified' | 'changed', number> {
  const live = groups.flatMap(({ findings }) => findings);
  const verified = live.filter(({ evidenceCheck }) => evidenceCheck.verified).length;
  const changed = live.filter(({ drift }) => drift.some(({ state }) => state !== 'moved')).length;
  return { verified, unverified: live.length - verified, changed };
}

/** The entry of a retracted finding's history that withdrew it: a delete, or else a change of its status. */
export const retractionOf = ({ history }: Finding) =>
  (history.findLast(({ op }) => op === 'delete') ?? history.at(-1)) as Finding['history'][number];

/** Refuses an audit that does not reconcile. */
export function buildReport(audit: Audit): Report {
  const { slug, session, project } = audit;
  const { records, state } = reconciledLedger(audit);
  const passes = Array.from({ length: session.pass }, (_, index): ReportedPass => {
    const pass = index + 1;
    const decided = session.history.find((finished) => finished.pass === pass) ?? null;
    const judged = decided ?? (pass === session.pass ? readJudgement(audit) : null);
    return {
      pass,
      prediction: readPrediction(audit, pass),
      deliberation: readDeliberation(audit, pass),
      judged,
      decided,
    };
  });
  return {
    slug,
    session,
    project,
    passes,
    coverage: coverageOf(state),
    counts: countFindings(state),
    units: [...state.units.values()],
    groups: groupByUnit(liveFindings(state), state, project),
    retracted: [...state.findings.values()].filter(({ status }) => status === 'retracted'),
    records,
  };
}
