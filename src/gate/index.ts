export { type Check, checksOf, withNeeds } from './checks.ts';
export * from './landing-record.ts';
export { attachNote, noteOn } from './notes.ts';
export { missingFrom, planGate } from './plan.ts';
export {
  approvalsOn,
  forgetProof,
  lastFailure,
  lastProved,
  type Proof,
  proofSchema,
  recordOf,
  saveApprovals,
} from './proof.ts';
export { type Attempt, currentProof, prove, requireClean, standingProof } from './prove.ts';
export * from './receipt.ts';
export { jobFailure, jobTable, labelOf, proofMarkdown, proofText } from './report.ts';
export { hasPassed, type JobResult, jobEnv, runChecks } from './schedule.ts';
