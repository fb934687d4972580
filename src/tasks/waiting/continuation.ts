import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { failed } from '../../base/errors.ts';
import { listFolder } from '../../base/files.ts';
import { keepNewest, objectName, removeRecord, StateFile } from '../../base/state-file.ts';
import { OPERATION_STATE } from '../../config/owned/operations.ts';
import type { Repository } from '../../git/repository.ts';
import { HANDLE_LIFE_MS, HANDLES_KEPT } from '../jobs/handles.ts';

const awaited = v.object({
  /** Null for a plain branch. */
  task: v.nullable(v.string()),
  branch: v.pipe(v.string(), v.regex(/^\S+$/)),
  /** Its last commit that was seen off the trunk. That shows a landing after the branch has gone. */
  work: v.nullable(objectName),
});

const waitSchema = v.variant('condition', [
  v.object({ condition: v.picklist(['green', 'landed']), ...awaited.entries }),
  v.object({ condition: v.literal('trunk-moved'), from: objectName }),
]);

export type Awaited = v.InferOutput<typeof awaited>;
/** A condition, with what it is measured from. */
export type Wait = v.InferOutput<typeof waitSchema>;

const CONTINUATION = new StateFile(v.object({ wait: waitSchema, saved: v.pipe(v.string(), v.isoTimestamp()) }));

export function savedWait(repository: Repository, handle: string, now: number): Wait {
  const record = CONTINUATION.read(repository.shared(OPERATION_STATE.continuations, `${handle}.json`));
  if (record && now - Date.parse(record.saved) <= HANDLE_LIFE_MS) return record.wait;
  throw failed(
    'unknown_handle',
    `This repository has no wait ${handle}. It keeps the newest ${HANDLES_KEPT}, for 7 days. Begin a new one.`,
    'reins await --help',
  );
}

export function saveWait(repository: Repository, handle: string, wait: Wait, now: number): void {
  const folder = repository.shared(OPERATION_STATE.continuations);
  for (const path of listFolder(folder).map(({ name }) => join(folder, name)))
    if (now - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? now) > HANDLE_LIFE_MS) removeRecord(path);
  CONTINUATION.write(join(folder, `${handle}.json`), { wait, saved: new Date(now).toISOString() });
  keepNewest(folder, HANDLES_KEPT);
}
