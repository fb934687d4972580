import type { FinishedPass, Session } from './model.ts';
import type { Audit } from './store/audit.ts';
import { copyDecision, uncopiedDecisions } from './store/passes.ts';

// Every end of a pass or of an audit goes through this file. Call each with the lock held.

/** Writing session.json is the decision. verdict.json repeats it, and repair can copy it there again. */
export function finishPass(audit: Audit, finished: FinishedPass): void {
  const { pass, verdict, reason, decision, why, decidedAt: at } = finished;
  const status = verdict === 'stop' && reason === 'converged' ? 'converged' : 'stopped';
  const after: Partial<Session> =
    decision === 'stop'
      ? { status, phase: 'done', outcome: { status, reason: verdict === 'stop' ? reason : 'override', why, at } }
      : { pass: pass + 1, phase: 'predict' };
  const behind = uncopiedDecisions(audit);
  audit.save({ ...after, history: [...audit.session.history, finished] }, at);
  for (const decided of [...behind, finished]) copyDecision(audit, decided);
}

export function abortAudit(audit: Audit, why: string, at: string): void {
  audit.save({ status: 'aborted', phase: 'done', outcome: { status: 'aborted', reason: 'aborted', why, at } }, at);
}

export function markApplied(audit: Audit, at: string): void {
  audit.save({ status: 'applied' }, at);
}
