import type { Context } from '../../base/context.ts';
import type { Style } from '../../base/operation.ts';
import { oneLine, plural } from '../../base/text.ts';
import { assess } from '../assess.ts';
import { reply } from '../next.ts';
import { Bridge } from '../oca/bridge.ts';
import { notePass, readObservations } from '../oca/memory.ts';
import { type Metrics, STILL_CHURN, SURE_CONFIDENCE, signalsOf } from '../rules/metrics.ts';
import { requirePhase } from '../rules/phases.ts';
import type { Observation } from '../rules/verdict.ts';
import { type Audit, timeOf } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { lacksJudgement, readDeliberation, writePassDocument } from '../store/passes.ts';
import { FORMAT } from '../vocabulary.ts';
import { columns, counted, figure, paragraphs, section, shareFigure, ungradedSection } from '../wording.ts';

/** A pass may be judged again if its judgement was lost. Returns whether this is the first time. */
function requireJudging(audit: Audit): boolean {
  if (lacksJudgement(audit)) return false;
  requirePhase(audit.session, 'judge');
  return true;
}

function recordJudgement(audit: Audit, observations: Observation[], context: Context) {
  return audit.locked(() => {
    const isFirst = requireJudging(audit);
    const at = timeOf(context);
    const { metrics: measured, advice } = assess(audit, observations);
    const { pass, ...rest } = measured;
    const metrics = { version: FORMAT, pass, at, ...rest };
    const { ungraded, removedUngraded, phantoms } = metrics;
    writePassDocument(audit, 'metrics', metrics);
    writePassDocument(audit, 'verdict', {
      ...advice,
      ungraded,
      signals: signalsOf(metrics),
      removedUngraded,
      phantoms,
      observations,
      advisedAt: at,
    });
    audit.save({ phase: 'decide' }, at);
    return { isFirst, metrics, advice, deliberation: readDeliberation(audit) };
  });
}

/** The server is never waited for with the lock held. */
export async function judgePass(audit: Audit, bridge: Bridge, context: Context) {
  requireJudging(audit);
  await bridge.ready(audit);
  const observations = (await bridge.read(audit, 'observations', (sql) => readObservations(sql, audit))) ?? [];
  const { isFirst, ...judged } = await recordJudgement(audit, observations, context);
  if (isFirst) await bridge.write(audit, 'pass', (sql) => notePass(sql, audit, judged));
  const { metrics, advice } = judged;
  return reply(audit, context, { unit: audit.noun, metrics, ...advice, ungraded: metrics.ungraded, observations });
}

export const run = (input: Target, context: Context) =>
  judgePass(findAudit(input, context), new Bridge(context), context);

function signalRows(metrics: Metrics, noun: string): string[][] {
  const { units, deltas, findings, reversals, predictedChurn, churn, shakyMustFindings } = metrics;
  const change = (reading: string): string => (churn === null ? 'no earlier pass to compare with' : reading);
  const live = plural(findings.live, 'live finding');
  return [
    ['signal', 'value', 'reads as'],
    ['coverage', shareFigure(metrics.coverage), `${units.graded} of ${counted(units.enumerated, noun)} graded`],
    ['novelty', figure(metrics.novelty), change(`${deltas.byOp.add} added, of ${live}`)],
    ['churn', figure(churn), change(`${plural(deltas.revisions, 'delta')} on ${live}`)],
    ['thrash', figure(metrics.thrash), change(plural(reversals.length, 'reversing delta'))],
    ['surprise', figure(metrics.surprise), change(`predicted ${figure(predictedChurn)}, got ${figure(churn)}`)],
    ['stall', String(metrics.stall), `passes in a row with churn under ${STILL_CHURN}`],
    [
      'confidenceFloor',
      shareFigure(metrics.confidenceFloor),
      `${plural(shakyMustFindings.length, 'open must finding')} under ${SURE_CONFIDENCE} confidence`,
    ],
    ['voices', `${metrics.voices}/4`, metrics.voiceNames.join(', ') || 'nobody spoke'],
    ['delta voices', `${metrics.deltaVoices}/4`, metrics.deltaVoiceNames.join(', ') || 'no deltas'],
  ];
}

export function render(
  { metrics, unit, verdict, reason, message, notes }: Awaited<ReturnType<typeof run>>,
  style: Style,
): string {
  return paragraphs(
    `${style.bold(`ponder judge - pass ${metrics.pass} of ${metrics.maxPasses}`)}\n${columns(signalRows(metrics, unit))}`,
    [
      `${style.bold(`advice: ${verdict}`)} - ${oneLine(message)} (${reason})`,
      ...notes.map((note) => `  ${oneLine(note)}`),
    ].join('\n'),
    section(
      'Reversals:',
      metrics.reversals.map(({ op, note }) => `${op}: ${note}`),
    ),
    ungradedSection(metrics, unit),
  );
}
