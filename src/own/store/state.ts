import { join } from 'node:path';
import * as v from 'valibot';
import { requireFormat } from '../../base/append-log.ts';
import { failed } from '../../base/errors.ts';
import { readOptional, readText, writeAtomic } from '../../base/files.ts';
import { fields, number, string, tryParse } from '../../base/json.ts';

const FORMAT = 1;

const DEBRIEF = v.object({
  id: v.string(),
  /** HEAD and the time when the new work was last listed. */
  commit: v.string(),
  timestamp: v.string(),
  /** What `--since` stood for: a commit or a timestamp. */
  since: v.nullable(v.string()),
  /** Keys of the ledger. */
  added: v.array(v.string()),
  picks: v.array(v.string()),
});

const MERGE = v.object({
  debriefId: v.nullable(v.string()),
  timestamp: v.string(),
  concept: v.string(),
  into: v.string(),
  state: v.picklist(['proposed', 'merged', 'declined']),
  relayedBy: v.nullable(v.string()),
});

const STATE = v.object({
  project: v.string(),
  open: v.nullable(DEBRIEF),
  /** The last one that recorded or added anything. */
  last: v.nullable(DEBRIEF),
  merges: v.array(MERGE),
});

export type Debrief = v.InferOutput<typeof DEBRIEF>;

/** What the ledger's shape has no room for. Losing it loses no answer. */
export type State = v.InferOutput<typeof STATE>;

export const statePath = (folder: string): string => join(folder, 'debrief.json');

export function readState(folder: string): State | null {
  const path = statePath(folder);
  const text = readText(path);
  if (text === null) return null;
  const document = tryParse(text);
  requireFormat(path, number(fields(document).v), FORMAT);
  const result = v.safeParse(STATE, document);
  if (result.success) return result.output;
  throw failed(
    'damaged_debrief',
    `${path} is damaged. Delete it and start again; the ledger beside it keeps every answer.`,
  );
}

export const writeState = (folder: string, state: State): void =>
  writeAtomic(statePath(folder), `${JSON.stringify({ v: FORMAT, ...state }, null, 2)}\n`);

/** The project that last used a folder; empty if that is not known. */
export const projectOfFolder = (folder: string): string =>
  string(fields(tryParse(readOptional(statePath(folder)))).project);
