import type { Context } from '../../base/context.ts';
import type { Style } from '../../base/operation.ts';
import { brief, shellWord } from '../../base/text.ts';
import { describeDrift, standingOf } from '../evidence/ageing.ts';
import { Sources } from '../evidence/sources.ts';
import type { FinishedPass, Signals } from '../model.ts';
import { reply, verifyStep } from '../next.ts';
import { Bridge, ocaLine, ocaWarnings } from '../oca/bridge.ts';
import { countFindings, coverageOf, liveFindings } from '../rules/coverage.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { isInterrupted, readLedger } from '../store/ledger.ts';
import { readJudgement, readPrediction } from '../store/passes.ts';
import { rootWarnings } from '../store/root.ts';
import {
  columns,
  coverageLine,
  figure,
  findingsLine,
  paragraphs,
  type Row,
  section,
  shareFigure,
  sheet,
  ungradedSection,
} from '../wording.ts';
import { identityOf, identityRows, placeRows } from './identity.ts';

export async function run(input: Target, context: Context) {
  const audit = findAudit(input, context);
  const { history, outcome, projectFrom } = audit.session;
  const oca = await new Bridge(context).probe();
  const ledger = readLedger(audit);
  const { state, problems } = ledger;
  const result = reply(
    audit,
    context,
    {
      ...identityOf(audit),
      outcome,
      ...coverageOf(state),
      findings: countFindings(state),
      evidence: standingOf(liveFindings(state), new Sources(audit.project)),
      prediction: readPrediction(audit),
      lastVerdict: readJudgement(audit) ?? history.at(-1) ?? null,
      history,
      oca,
    },
    [...rootWarnings({ project: audit.project, projectFrom }), ...ocaWarnings(oca)],
  );
  if (problems.length || isInterrupted(ledger)) {
    result.warnings.push(
      problems.length
        ? `The ledger is damaged, so these counts may be wrong. ${problems[0]}`
        : 'The last command was interrupted.',
    );
    result.next = verifyStep(audit, !problems.length, context);
  }
  return result;
}

type Result = Awaited<ReturnType<typeof run>>;

const signalsLine = ({ novelty, churn, thrash, surprise, stall, confidenceFloor, voices }: Signals): string =>
  `novelty ${figure(novelty)}, churn ${figure(churn)}, thrash ${figure(thrash)}, surprise ${figure(surprise)}, ` +
  `stall ${stall}, conf-floor ${shareFigure(confidenceFloor)}, voices ${voices}/4`;

function verdictRows({ lastVerdict: last, history }: Result): Row[] {
  if (!last) return [];
  const finished = history.find(({ pass }) => pass === last.pass);
  const decided = finished ? `decided ${finished.decision} - "${brief(finished.why, 200)}"` : 'not yet decided';
  return [
    [`signals p${last.pass}`, signalsLine(last.signals)],
    ['last verdict', `pass ${last.pass}: ${last.verdict} (${last.reason}) → ${decided}`],
  ];
}

function historyTable(history: FinishedPass[]): string {
  const rows = history.map(({ pass, verdict, decision, override, why }) => [
    String(pass),
    verdict,
    override ? `${decision} (override)` : decision,
    brief(why, 60),
  ]);
  return rows.length ? `History\n${columns([['pass', 'advice', 'decision', 'reason'], ...rows])}` : '';
}

export function render(result: Result, style: Style): string {
  const { slug, pass, maxPasses, minPasses, phase, outcome, unit, findings, evidence, prediction } = result;
  const { unverified, changed, moved } = evidence;
  const rows: Row[] = [
    ...identityRows(result),
    ['pass', `${pass} of ${maxPasses} (min ${minPasses})`],
    outcome
      ? [
          'closed',
          `${outcome.status}${outcome.status === 'stopped' ? ` (${outcome.reason})` : ''} - "${brief(outcome.why, 200)}"`,
        ]
      : ['owes', phase],
    ['coverage', coverageLine(result, unit)],
    ['findings', findingsLine(findings)],
    [
      'evidence',
      findings.live
        ? `${findings.live - unverified.length} verified · ${unverified.length} unverified · ${changed.length} changed since · ${moved.length} moved`
        : null,
    ],
    ['prediction', prediction && `churn ${figure(prediction.churn)} - "${brief(prediction.claim, 200)}"`],
    ...verdictRows(result),
    ['oca', ocaLine(result.oca)],
    ...placeRows(result),
  ];
  return paragraphs(
    sheet(`ponder status - ${slug}`, rows, style),
    ungradedSection(result, unit),
    section(
      'Unverified evidence:',
      unverified.map(({ id, problems }) => `${id} - ${problems.join('; ')}`),
      10,
    ),
    section(
      'Findings whose code has changed:',
      changed.map(({ id, drift }) => `${id} - ${describeDrift(drift)}`),
      10,
    ),
    section(
      'Findings whose code has only moved:',
      moved.map(({ id, drift }) => `${id} - ${describeDrift(drift)}`),
      10,
    ),
    changed.length && outcome
      ? `To audit only what has changed: reins ponder start --follow-up ${shellWord(slug)}`
      : '',
    historyTable(result.history),
  );
}
