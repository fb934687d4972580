import { type Metrics, measure } from './rules/metrics.ts';
import { type Advice, advise, type Observation } from './rules/verdict.ts';
import type { Audit } from './store/audit.ts';
import { readDeliberation, readPrediction } from './store/passes.ts';
import { reconciledLedger } from './store/reconcile.ts';

/** The present pass's signals and advice, from the ledger. `judge` shows them, and `decide` works them out again. */
export function assess(audit: Audit, observations: Observation[]): { metrics: Metrics; advice: Advice } {
  const { session, noun } = audit;
  const { records, state } = reconciledLedger(audit);
  const metrics = measure({
    session,
    records,
    state,
    prediction: readPrediction(audit),
    deliberation: readDeliberation(audit),
  });
  return { metrics, advice: advise({ metrics, previous: session.history.at(-1)?.signals, noun, observations }) };
}
