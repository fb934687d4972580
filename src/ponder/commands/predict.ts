import type { Context } from '../../base/context.ts';
import { driftWarnings } from '../evidence/ageing.ts';
import type { Prediction } from '../model.ts';
import { reply } from '../next.ts';
import { phaseAfter, requirePhase } from '../rules/phases.ts';
import { type Audit, timeOf } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { readLedger } from '../store/ledger.ts';
import { writePassDocument } from '../store/passes.ts';
import { figure } from '../wording.ts';

export function recordPrediction(audit: Audit, { churn, claim }: Prediction, context: Context) {
  return audit.locked(() => {
    requirePhase(audit.session, 'predict');
    const { pass } = audit.session;
    const warnings = pass > 1 ? driftWarnings(readLedger(audit).state, audit.project) : [];
    const at = timeOf(context);
    writePassDocument(audit, 'predict', { churn, claim, at });
    audit.save({ phase: phaseAfter(audit.session) }, at);
    return reply(audit, context, { pass, churn, claim }, warnings);
  });
}

export const run = (input: Target & Prediction, context: Context) =>
  recordPrediction(findAudit(input, context), input, context);

export const render = ({ pass, churn }: Awaited<ReturnType<typeof run>>): string =>
  `Pass ${pass} predicts churn ${figure(churn)}.${pass === 1 ? ' Predictions are scored from pass 2.' : ''}`;
