export type { Attempt, Candidate } from './attempt.ts';
export { openQuestions } from './checkpoints/answers.ts';
export { howToAnswer, questionText, type Shown, shown } from './checkpoints/report.ts';
export { type Check, checksOf, withNeeds } from './checks.ts';
export { missingFrom, questionsOn, requireNoDecision, unsettled, weakenedBy } from './governance.ts';
export * from './landing-record.ts';
export { attachNote, noteIn, noteOn, writeNote } from './notes.ts';
export { hasGate, planGate, rulesFor } from './plan.ts';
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
export { currentProof, prove, requireClean, standingProof } from './prove.ts';
export * from './receipt.ts';
export { jobFailure, jobTable, labelOf, proofMarkdown, proofText, remarksOn } from './report.ts';
export { hasPassed, type JobResult, jobEnv, runChecks } from './schedule.ts';
export { pinnedLimit, type Standard, standardsOf } from './standards/definition.ts';
export { commitLimits, recoverLimits } from './standards/limit-commit.ts';
export { type Measured, type Measuring, measure } from './standards/measure.ts';
export { proposalFor, proposalsIn, proposeCommand, weakenedError } from './standards/proposals.ts';
export { type Proposed, proposeLimit } from './standards/propose.ts';
export { breachError, isBreached, standardTable } from './standards/report.ts';
