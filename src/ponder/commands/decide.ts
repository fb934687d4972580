import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import { fields, items, number, string } from '../../base/json.ts';
import { assess } from '../assess.ts';
import { driftWarnings } from '../evidence/ageing.ts';
import { finishPass } from '../lifecycle.ts';
import { reply } from '../next.ts';
import { Bridge } from '../oca/bridge.ts';
import { noteEnd, noteEscalation } from '../oca/memory.ts';
import { type Metrics, signalsOf } from '../rules/metrics.ts';
import { requirePhase } from '../rules/phases.ts';
import { isOverride, type Observation, voiceWarnings } from '../rules/verdict.ts';
import { type Audit, timeOf } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { lacksJudgement, readPassDocument } from '../store/passes.ts';
import type { Decision } from '../vocabulary.ts';
import { shareFigure, ungradedSection } from '../wording.ts';

const SHORTEST_OVERRIDE = 12;

/** These are all that is taken from verdict.json, and they can only tip the advice towards another pass. */
export const observationsAtJudgement = (audit: Audit): Observation[] =>
  items(readPassDocument(audit, 'verdict')?.observations)
    .map(fields)
    .map(({ type, severity, description }) => ({
      type: string(type),
      severity: number(severity) ?? 0,
      description: string(description),
    }));

function requireCoverage(metrics: Metrics, noun: string): void {
  const { coverage, ungraded, removedUngraded } = metrics;
  if (!ungraded.length) return;
  const message = `cannot stop: coverage is ${shareFigure(coverage)}, not 1.0.\n${ungradedSection(metrics, noun)}`;
  throw refused('coverage', message).with({ coverage, ungraded, removedUngraded });
}

function warningsFor(decision: Decision, { ungraded, voiceNames }: Metrics): string[] {
  if (decision === 'stop') return voiceWarnings(voiceNames);
  return decision === 'escalate' && ungraded.length
    ? ['Coverage still has to reach 1.0 before this audit can stop.']
    : [];
}

interface Choice {
  decision: Decision;
  why: string;
}

function recordDecision(audit: Audit, { decision, why }: Choice, context: Context) {
  return audit.locked(() => {
    requirePhase(audit.session, 'decide');
    const { pass } = audit.session;
    if (lacksJudgement(audit))
      throw refused('not_judged', `pass ${pass} has not been judged: its metrics.json or verdict.json is missing.`);
    const { metrics, advice, state } = assess(audit, observationsAtJudgement(audit));
    if (decision === 'stop') requireCoverage(metrics, audit.noun);
    const { verdict, reason, message } = advice;
    const override = isOverride(verdict, decision);
    const { length } = [...why];
    if (override && length < SHORTEST_OVERRIDE) {
      const rule = `needs a --why of at least ${SHORTEST_OVERRIDE} characters (got ${length})`;
      throw failed(
        'thin_override',
        `Choosing "${decision}" against the advice "${verdict}" ${rule}. The report keeps it.`,
      );
    }

    const warnings = warningsFor(decision, metrics);
    if (decision === 'stop') warnings.push(...driftWarnings(state, audit.project));
    const decided = { pass, verdict, reason, decision, why, override, coverageAtDecision: metrics.coverage };
    finishPass(audit, { ...decided, message, signals: signalsOf(metrics), warnings, decidedAt: timeOf(context) });
    return reply(audit, context, { ...decided, status: audit.session.status }, warnings);
  });
}

export async function decidePass(audit: Audit, choice: Choice, bridge: Bridge, context: Context) {
  requirePhase(audit.session, 'decide');
  await bridge.ready(audit);
  const result = await recordDecision(audit, choice, context);
  if (choice.decision === 'stop') await bridge.write(audit, 'end', (sql) => noteEnd(sql, audit));
  if (choice.decision === 'escalate') await bridge.write(audit, 'escalation', (sql) => noteEscalation(sql, audit));
  return result;
}

export const run = (input: Target & Choice, context: Context) =>
  decidePass(findAudit(input, context), input, new Bridge(context), context);

export function render({ pass, verdict, reason, decision, override, status }: Awaited<ReturnType<typeof run>>): string {
  const decided = `Pass ${pass} decided: ${decision}${override ? `, an override of the advice to ${verdict}` : ''}.`;
  if (status === 'open') return `${decided} Pass ${pass + 1} is open.`;
  return `${decided} The session is ${status}${status === 'stopped' ? ` (${override ? 'override' : reason}), without converging` : ''}.`;
}
