import { type Metrics, measure, newMustsIn } from './rules/metrics.ts';
import type { State } from './rules/state.ts';
import { type Advice, advise, type Observation } from './rules/verdict.ts';
import type { Audit } from './store/audit.ts';
import { readDeliberation, readPrediction } from './store/passes.ts';
import { reconciledLedger } from './store/reconcile.ts';
import { some } from './wording.ts';

/** The present pass's signals and advice, from the ledger. `judge` shows them, and `decide` works them out again. */
export function assess(audit: Audit, observations: Observation[]): { metrics: Metrics; advice: Advice; state: State } {
  const { session, noun } = audit;
  const { records, state } = reconciledLedger(audit);
  const metrics = measure({
    session,
    records,
    state,
    prediction: readPrediction(audit),
    deliberation: readDeliberation(audit),
  });
  const previous = newMustsIn(records, session.pass - 1).length ? undefined : session.history.at(-1)?.signals;
  const advice = advise({ metrics, previous, noun, observations });
  if (metrics.churn !== null && metrics.newMustFindings.length)
    advice.notes.push(`This pass added or raised a must (${some(metrics.newMustFindings)}), so it is not quiet.`);
  return { metrics, advice, state };
}
