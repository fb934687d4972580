import { statSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { listFolder, writeAtomic } from '../../base/files.ts';
import { hold, isHeld } from '../../base/lock.ts';
import { keepNewest, removeAbandoned, removeRecord, StateFile } from '../../base/state-file.ts';
import { OPERATION_STATE } from '../../config/owned/operations.ts';
import type { Repository } from '../../git/repository.ts';
import { HANDLE_LIFE_MS, HANDLES_KEPT } from '../jobs/handles.ts';

// A journal says how far a command is. Nothing is ever decided from one.

const FORMAT = 1;

const text = v.string();
const time = v.pipe(text, v.isoTimestamp());

const schema = v.object({
  handle: text,
  verb: text,
  checkout: text,
  branch: v.nullable(text),
  pid: v.number(),
  started: time,
  updated: time,
  phase: text,
  jobs: v.array(
    v.object({
      name: text,
      /** `pending`, `running`, or how it ended. */
      status: text,
      started: v.nullable(time),
      ms: v.number(),
      reason: text,
      log: v.nullable(text),
      /** From its newest `REINS_PROGRESS` line. */
      report: v.nullable(v.record(text, v.union([text, v.number(), v.boolean()]))),
    }),
  ),
  result: v.nullable(
    v.object({ ok: v.boolean(), error: v.nullable(text), code: v.number(), detail: text, next: v.nullable(text) }),
  ),
});

export type Journal = v.InferOutput<typeof schema>;

export interface Run extends Journal {
  /** `unfinished`: its process died before it had a result. */
  state: 'running' | 'finished' | 'unfinished';
}

const JOURNAL = new StateFile(schema, { version: FORMAT, disposable: true });

const folderOf = (repository: Repository): string => repository.shared(OPERATION_STATE.journals);

const pathOf = (repository: Repository, handle: string, type: 'json' | 'lock'): string =>
  join(folderOf(repository), `${handle}.${type}`);

const handlesOf = (repository: Repository, type: 'json' | 'lock'): string[] =>
  listFolder(folderOf(repository)).flatMap(({ name }) => (name.endsWith(`.${type}`) ? name.slice(0, -5) : []));

/** Marks a command as alive, until the returned function is called or it dies. */
export const markRunning = (repository: Repository, handle: string): (() => void) =>
  hold(pathOf(repository, handle, 'lock'));

export const saveJournal = (repository: Repository, journal: Journal): void =>
  writeAtomic(pathOf(repository, journal.handle, 'json'), `${JSON.stringify({ v: FORMAT, ...journal })}\n`, {
    derived: true,
  });

function runCalled(repository: Repository, handle: string, now: number): Run | null {
  const path = pathOf(repository, handle, 'json');
  const seen = JOURNAL.read(path);
  if (seen && !seen.result && isHeld(pathOf(repository, handle, 'lock'))) return { state: 'running', ...seen };
  // It may have finished between those two looks.
  const journal = seen && !seen.result ? JOURNAL.read(path) : seen;
  if (!journal || now - Date.parse(journal.updated) > HANDLE_LIFE_MS) return null;
  return { state: journal.result ? 'finished' : 'unfinished', ...journal };
}

/** The newest first. */
export const allRuns = (repository: Repository, now: number): Run[] =>
  handlesOf(repository, 'json')
    .flatMap((handle) => runCalled(repository, handle, now) ?? [])
    .sort((a, b) => Date.parse(b.started) - Date.parse(a.started));

export const liveRuns = (repository: Repository, now: number): Run[] =>
  handlesOf(repository, 'lock')
    .flatMap((handle) => runCalled(repository, handle, now) ?? [])
    .filter(({ state }) => state === 'running');

export function expireJournals(repository: Repository, now: number): void {
  const folder = folderOf(repository);
  removeAbandoned(folder);
  keepNewest(folder, HANDLES_KEPT);
  for (const type of ['json', 'lock'] as const)
    for (const handle of handlesOf(repository, type)) {
      const path = pathOf(repository, handle, type);
      const age = now - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? now);
      if (age > HANDLE_LIFE_MS && !isHeld(pathOf(repository, handle, 'lock'))) removeRecord(path);
    }
}
