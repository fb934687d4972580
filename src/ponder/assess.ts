import { type Metrics, measure } from './rules/metrics.ts';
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
  const advice = advise({ metrics, previous: session.history.at(-1)?.signals, noun, observations });
  // In a large audit, the notes on sound units make any number of new faults look small.
  if (advice.verdict === 'stop' && metrics.newMustFindings.length)
    advice.notes.push(
      `This pass still added or raised a must (${some(metrics.newMustFindings)}), which the ratios hide. Another pass may find more.`,
    );
  return { metrics, advice, state };
}
