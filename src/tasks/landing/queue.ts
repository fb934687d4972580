import * as v from 'valibot';
import { objectName, removeRecord, StateFile } from '../../base/state-file.ts';
import { TASK_STATE } from '../../config/task-ownership.ts';
import { recordIn } from '../../git/repository.ts';

// What a task has asked for, and how its last landing went. Both go with its worktree, and writing needs its lock.

const submitted = v.object({ commit: objectName, time: v.string() });
const blocked = v.object({
  commit: objectName,
  /** The trunk's commit that it was merged with. */
  trunk: objectName,
  error: v.string(),
  failed: v.array(v.string()),
});

export type Submitted = v.InferOutput<typeof submitted>;
/** A merge with the trunk that conflicted, or did not pass. */
export type Blocked = v.InferOutput<typeof blocked>;

const SUBMITTED = new StateFile(submitted, { disposable: true });
const BLOCKED = new StateFile(v.object({ ...blocked.entries, detail: v.optional(v.string()) }), { disposable: true });

export const submittedIn = (gitDir: string): Submitted | null =>
  SUBMITTED.read(recordIn(gitDir, TASK_STATE.submission));

export const saveSubmitted = (gitDir: string, record: Submitted): void =>
  SUBMITTED.write(recordIn(gitDir, TASK_STATE.submission), record);

export function blockedIn(gitDir: string, commit: string | null): Blocked | null {
  const record = BLOCKED.read(recordIn(gitDir, TASK_STATE.blocked));
  if (record?.commit !== commit) return null;
  const { detail: _, ...summary } = record;
  return summary;
}

/** What the landing said when it was blocked. */
export const whyBlocked = (gitDir: string): string | null =>
  BLOCKED.read(recordIn(gitDir, TASK_STATE.blocked))?.detail ?? null;

export const saveBlocked = (gitDir: string, record: Blocked & { detail: string }): void =>
  BLOCKED.write(recordIn(gitDir, TASK_STATE.blocked), record);

export const leaveQueue = (gitDir: string): void => removeRecord(recordIn(gitDir, TASK_STATE.submission));
