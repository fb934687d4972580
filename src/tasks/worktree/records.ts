import { existsSync } from 'node:fs';
import * as v from 'valibot';
import type { Context } from '../../base/context.ts';
import { ReinsError } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import { withLock } from '../../base/lock.ts';
import { keepNewest, objectName, removeAbandoned, removeRecord, StateFile } from '../../base/state-file.ts';
import { TASK_STATE } from '../../config/task-ownership.ts';
import { type Repository, recordIn } from '../../git/repository.ts';
import { checkoutsOf, type Registered } from '../checkouts.ts';

// These records are the only evidence on which reins deletes anything.

const RETIRED_KEPT = 256;
const RETIRED_MS = 90 * 86_400_000;

const text = v.string();
const id = v.pipe(text, v.regex(/^[\p{L}\p{N}][\p{L}\p{N}\p{M}.-]*$/u));
const branch = v.pipe(text, v.regex(/^\S+$/));
const path = v.pipe(text, v.regex(/^\/./));
const wording = { id, title: text, brief: v.nullable(text), branch };

const metadata = v.object({ ...wording, project: text, port: v.number(), from: objectName, started: text });
const parked = v.object({ ...wording, from: objectName, parked: text });
const retired = v.object({ id, path, removed: text, landed: v.nullable(objectName) });
const pending = v.object({
  doing: v.picklist(['creating', 'removing']),
  id,
  path,
  port: v.number(),
  /** The branch to delete with the worktree, if it is still at `tip`. */
  branch: v.nullable(branch),
  tip: objectName,
  /** The trunk's commit, if the task is being removed because it landed. */
  landed: v.nullable(objectName),
  /** Where the folder is moved before it is deleted. */
  trash: path,
});

export type Metadata = v.InferOutput<typeof metadata>;
export type Parked = v.InferOutput<typeof parked>;
export type Retired = v.InferOutput<typeof retired>;
/** A worktree that is being made or removed. An integration worktree is one for all its life. */
export type Pending = v.InferOutput<typeof pending>;

export interface Task extends Metadata, Omit<Registered, 'branch'> {
  /** The branch that is checked out, which the person may have changed. */
  head: string | null;
  ready: boolean;
}

const METADATA = new StateFile(metadata);
const READY = new StateFile(v.object({ id }));
const PARKED = new StateFile(parked);
const RETIRED = new StateFile(retired, { disposable: true });
const PENDING = new StateFile(pending);

function taskIn({ branch: head, ...checkout }: Registered): Task[] {
  const record = METADATA.read(recordIn(checkout.gitDir, TASK_STATE.task));
  return record
    ? [{ ...record, ...checkout, head, ready: existsSync(recordIn(checkout.gitDir, TASK_STATE.ready)) }]
    : [];
}

export const tasksOf = (repository: Repository): Task[] => checkoutsOf(repository).flatMap(taskIn);

export const taskCalled = (repository: Repository, name: string): Task | undefined =>
  tasksOf(repository).find((task) => task.id === name);

/** The task that this working tree is for. A copy of its folder is not the task's. */
export const taskHere = (repository: Repository): Task | undefined =>
  checkoutsOf(repository)
    .filter(({ root }) => root === repository.root)
    .flatMap(taskIn)[0];

export const saveMetadata = (worktree: Repository, record: Metadata): void =>
  METADATA.write(worktree.own(TASK_STATE.task), record);

export const markReady = (worktree: Repository, name: string): void =>
  READY.write(worktree.own(TASK_STATE.ready), { id: name });

const parkedPath = (repository: Repository, name: string): string =>
  repository.shared(TASK_STATE.parked, `${name}.json`);

/** A record beside a live task is from a park or a start that was cut short. */
export function parkedTasks(repository: Repository): Parked[] {
  const live = tasksOf(repository).map((task) => task.id);
  return PARKED.all(repository.shared(TASK_STATE.parked)).filter((record) => !live.includes(record.id));
}

export const saveParked = (repository: Repository, task: Omit<Parked, 'parked'>, now: number): void =>
  PARKED.write(parkedPath(repository, task.id), v.parse(parked, { ...task, parked: new Date(now).toISOString() }));

export const forgetParked = (repository: Repository, name: string): void => removeRecord(parkedPath(repository, name));

const retiredPath = (repository: Repository, folder: string): string =>
  repository.shared(TASK_STATE.retired, `${shortHash(folder, 16)}.json`);

export const retiredPaths = (repository: Repository, now: number): Retired[] =>
  RETIRED.all(repository.shared(TASK_STATE.retired)).filter(({ removed }) => now - Date.parse(removed) < RETIRED_MS);

export function saveRetired(repository: Repository, { id, path, landed }: Pending, now: number): void {
  RETIRED.write(retiredPath(repository, path), { id, path, landed, removed: new Date(now).toISOString() });
  keepNewest(repository.shared(TASK_STATE.retired), RETIRED_KEPT);
}

export const forgetRetired = (repository: Repository, folder: string): void =>
  removeRecord(retiredPath(repository, folder));

/** No task's name can have a dot. */
export const INTEGRATION = 'integration.';

export const pendingPath = (repository: Repository, name: string): string =>
  repository.shared(name.startsWith(INTEGRATION) ? TASK_STATE.integrations : TASK_STATE.pending, `${name}.json`);

export const pendingOf = (repository: Repository, name: string): Pending | null =>
  PENDING.read(pendingPath(repository, name));

export const allPending = (repository: Repository): Pending[] =>
  [TASK_STATE.pending, TASK_STATE.integrations].flatMap((folder) => PENDING.all(repository.shared(folder)));

export const savePending = (repository: Repository, record: Pending): void =>
  PENDING.write(pendingPath(repository, record.id), record);

export function removeHalfWritten(repository: Repository): void {
  for (const folder of ['pending', 'integrations', 'resources', 'parked', 'retired'] as const)
    removeAbandoned(repository.shared(TASK_STATE[folder]));
}

const taskLock = (repository: Repository, name: string): string =>
  repository.shared(TASK_STATE.locks, `task-${name}.lock`);

/** Whoever makes, lands or removes a task holds its lock. So a pending record whose lock is free was abandoned. */
export const withTask = <T>(
  context: Context,
  repository: Repository,
  name: string,
  work: () => T | Promise<T>,
): Promise<T> =>
  withLock(taskLock(repository, name), work, {
    waitMs: Number.POSITIVE_INFINITY,
    onWait: () => context.progress(`Waiting for another reins command on ${name}`),
  });

/** The same without waiting. Null if another command is at work on the task. */
export async function ifIdle<T>(repository: Repository, name: string, work: () => T | Promise<T>): Promise<T | null> {
  let held = false;
  try {
    const hold = (): T | Promise<T> => {
      held = true;
      return work();
    };
    return await withLock(taskLock(repository, name), hold, { waitMs: 0 });
  } catch (error) {
    if (!held && error instanceof ReinsError && error.kind === 'lock_timeout') return null;
    throw error;
  }
}

/** For choosing a port, and for changing Git's list of worktrees, which Git itself cannot read while it changes. */
export const withRegistrations = <T>(repository: Repository, work: () => T | Promise<T>): Promise<T> =>
  withLock(repository.shared(TASK_STATE.locks, 'worktrees.lock'), work, { waitMs: Number.POSITIVE_INFINITY });
