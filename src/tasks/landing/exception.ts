import * as v from 'valibot';
import { BOOKKEEPER, type Repository } from '../../base/repository.ts';
import { objectName } from '../../base/state-file.ts';
import { EXCEPTIONS_REF } from '../../base/task-ownership.ts';

// The record of an emergency landing. It has notes of its own, so that no Proof can replace it or be mistaken for it.

const FORMAT = 1;

export const exceptionSchema = v.object({
  commit: objectName,
  branch: v.string(),
  trunk: v.string(),
  from: objectName,
  reason: v.string(),
  /** The checks that had not passed on this commit. */
  checks: v.array(v.object({ name: v.string(), status: v.picklist(['failed', 'stale', 'skipped']), run: v.string() })),
  time: v.string(),
  relayedBy: v.nullable(v.string()),
});

export type Exception = v.InferOutput<typeof exceptionSchema>;

export async function recordException(home: Repository, exception: Exception): Promise<void> {
  const input = JSON.stringify({ v: FORMAT, ...exception });
  home.run(['notes', `--ref=${EXCEPTIONS_REF}`, 'add', '--force', '--file=-', exception.commit], {
    input,
    env: BOOKKEEPER,
  });
}
