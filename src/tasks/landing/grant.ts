import * as v from 'valibot';
import { withLock } from '../../base/lock.ts';
import { removeRecord, StateFile } from '../../base/state-file.ts';
import { TASK_STATE } from '../../config/task-ownership.ts';
import { recordIn } from '../../git/repository.ts';
import type { Situation } from '../situation.ts';

// A grant to one task is kept with its worktree, and so ends with that. A landing's journal is its claim: the grant
// itself stays where it is until the trunk has moved, so there is nothing to put back after a failure or a kill.

const schema = v.object({ time: v.string(), relayedBy: v.nullable(v.string()) });

export type Grant = v.InferOutput<typeof schema>;

/** One that is damaged grants nothing. */
const GRANT = new StateFile(schema, { disposable: true });

const pathIn = (gitDir: string): string => recordIn(gitDir, TASK_STATE.grant);

export const grantIn = (gitDir: string): Grant | null => GRANT.read(pathIn(gitDir));

/** It needs the task's lock. */
export const saveGrant = (gitDir: string, grant: Grant): void => GRANT.write(pathIn(gitDir), grant);

export const endGrant = (gitDir: string): void => removeRecord(pathIn(gitDir));

/** Held from a landing's last look at its authority until the trunk has moved, so a revocation is before both or after. */
export const withGrants = <T>({ context, home }: Situation, work: () => T | Promise<T>): Promise<T> =>
  withLock(home.shared(TASK_STATE.locks, 'grants.lock'), work, {
    waitMs: Number.POSITIVE_INFINITY,
    onWait: () => context.progress('Waiting for a landing to move the trunk'),
  });
