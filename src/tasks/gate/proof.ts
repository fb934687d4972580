import * as v from 'valibot';
import { keepNewest, objectName, removeRecord, StateFile } from '../../base/state-file.ts';
import { TASK_STATE } from '../../config/task-ownership.ts';
import type { Repository } from '../../git/repository.ts';
import { landingSchema } from './landing-record.ts';
import { receiptSchema } from './receipt.ts';

export const PROOF_FORMAT = 1;
const KEPT = 256;

const text = v.string();
const count = v.number();

/** A person's decision. `relayedBy` is the agent that passed it on. */
const decision = { time: text, relayedBy: v.nullable(text) };

const approvalSchema = v.object({ name: text, change: text, digest: text, ...decision });

const measurementSchema = v.object({
  name: text,
  direction: v.picklist(['up', 'down']),
  limit: count,
  value: count,
  reused: v.boolean(),
  /** Names the definition. */
  digest: text,
});

const answerSchema = v.object({
  name: text,
  question: text,
  met: v.boolean(),
  /** Explains an unmet one. */
  why: v.nullable(text),
  /** The first few of the files that it is about. */
  paths: v.array(text),
  /** Names the definition and the content of those files. */
  digest: text,
  /** Its `when` command gave no verdict, so no grant may land it. */
  undecided: v.optional(v.boolean()),
});

export const limitProposalSchema = v.object({ name: text, from: count, to: count, reason: text, token: text });

export const proofSchema = v.object({
  commit: objectName,
  tree: objectName,
  branch: v.nullable(text),
  trunk: v.object({ name: text, commit: objectName }),
  /** From the merge base. Null if there is none. */
  size: v.nullable(v.object({ files: count, insertions: count, deletions: count })),
  scopes: v.array(v.object({ name: text, preview: v.nullable(text) })),
  jobs: v.array(
    v.object({ name: text, source: text, stage: text, run: v.array(text), ms: count, reused: v.boolean() }),
  ),
  /** Changes to the trunk's checks that the trunk's own versions also passed. */
  checkChanges: v.array(text),
  /** Changes to the trunk's checks whose old versions were not run. */
  approved: v.array(approvalSchema),
  /** How many runs on this commit failed, in a row, before this one passed. */
  failedRuns: count,
  time: text,
  reins: text,
  standards: v.optional(v.array(measurementSchema)),
  /** The answers to the checkpoints that the change matched. */
  checkpoints: v.optional(v.array(answerSchema)),
  /** The checkpoints that matched and only advise. */
  advice: v.optional(v.array(v.object({ name: text, question: text }))),
  /** Names each match that was dealt with, also by its `when` command, so that a Proof can be verified without those. */
  judged: v.optional(v.array(text)),
  /** Looser limits that the branch asks for. Only the person can land them. */
  limitProposals: v.optional(v.array(limitProposalSchema)),
  receipt: v.optional(receiptSchema),
  /** Only in the note of a landed commit. */
  landing: v.optional(landingSchema),
});

export type Proof = v.InferOutput<typeof proofSchema>;
export type Approval = v.InferOutput<typeof approvalSchema>;
export type Measurement = v.InferOutput<typeof measurementSchema>;
export type LimitProposal = v.InferOutput<typeof limitProposalSchema>;

/** A Proof leaves out the lists of features that played no part in it. */
export const someOf = <Item>(list: Item[]): Item[] | undefined => (list.length ? list : undefined);

const RECORD = new StateFile(v.object({ proof: proofSchema, noted: v.boolean() }), { disposable: true });
const POINTER = new StateFile(v.object({ commit: objectName }), { disposable: true });
/** `detail` is what a failed run said. */
const lastRunSchema = v.object({
  commit: objectName,
  failedRuns: count,
  failed: v.array(text),
  detail: v.optional(text),
});
const LAST_RUN = new StateFile(lastRunSchema, { disposable: true });
const APPROVALS = new StateFile(v.object({ branch: v.nullable(text), approved: v.array(approvalSchema) }), {
  disposable: true,
});

const recordPath = (repository: Repository, commit: string): string =>
  repository.shared(TASK_STATE.proofs, `${commit}.json`);

/** The Proof that this clone made of a commit. A note is never taken for one: anybody can write a note. */
export function recordOf(repository: Repository, commit: string): { proof: Proof; noted: boolean } | null {
  const record = RECORD.read(recordPath(repository, commit));
  return record?.proof.commit === commit ? record : null;
}

export function saveProof(repository: Repository, proof: Proof, noted: boolean): void {
  RECORD.write(recordPath(repository, proof.commit), { proof, noted });
  POINTER.write(repository.own(TASK_STATE.lastProof), { commit: proof.commit });
  LAST_RUN.write(repository.own(TASK_STATE.lastRun), { commit: proof.commit, failedRuns: 0, failed: [] });
  keepNewest(repository.shared(TASK_STATE.proofs), KEPT);
}

export const forgetProof = (repository: Repository, commit: string): void =>
  removeRecord(recordPath(repository, commit));

/** The commit that was last proved in this working tree. */
export const lastProved = (repository: Repository): string | null =>
  POINTER.read(repository.own(TASK_STATE.lastProof))?.commit ?? null;

/** Null unless the last run in this working tree was on this commit, and failed. */
export function lastFailure(repository: Repository, commit: string): v.InferOutput<typeof lastRunSchema> | null {
  const run = LAST_RUN.read(repository.own(TASK_STATE.lastRun));
  return run?.commit === commit && run.failedRuns ? run : null;
}

export function saveFailure(repository: Repository, commit: string, failed: string[], detail: string): void {
  forgetProof(repository, commit);
  const failedRuns = (lastFailure(repository, commit)?.failedRuns ?? 0) + 1;
  LAST_RUN.write(repository.own(TASK_STATE.lastRun), { commit, failedRuns, failed, detail });
}

/** An approval is for the branch that it was given on. */
export function approvalsOn(repository: Repository, branch: string | null): Approval[] {
  const record = APPROVALS.read(repository.own(TASK_STATE.approval));
  return record?.branch === branch ? record.approved : [];
}

export const saveApprovals = (repository: Repository, branch: string | null, approved: Approval[]): void =>
  APPROVALS.write(repository.own(TASK_STATE.approval), { branch, approved });
