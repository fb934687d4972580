import { basename, join } from 'node:path';
import { AppendLog } from '../base/append-log.ts';
import { fields } from '../base/json.ts';
import { dataHome, type Place } from '../base/locations.ts';
import type { Session } from './session.ts';
import type { SourceRow } from './store.ts';

/** The transcript of a fork or a resume, which starts with so many events of a forgotten session. */
interface Copy {
  /** Without its folder, since a client may move it. */
  file: string;
  member: string;
  events: number;
}

export interface Forgotten {
  session: string;
  copies?: Copy[];
}

function isForgotten(value: unknown): value is Forgotten {
  const { session, copies = [] } = fields(value);
  return typeof session === 'string' && Array.isArray(copies);
}

/** The sessions that the person told reins to forget. Their transcripts are the client's, and may still exist. */
export const forgottenLog = (place: Place): AppendLog<Forgotten> =>
  new AppendLog(join(dataHome(place), 'forgotten.jsonl'), 1, isForgotten);

/** Once the session's transcript is deleted, nothing but this record shows that the copies were its events. */
export function forgottenRecord(id: string, all: Session[]): Forgotten {
  const own = all.find((session) => session.id === id)?.sources ?? [];
  const families = new Set(own.map(({ family }) => family).filter(Boolean));
  if (!families.size) return { session: id };
  const copies = all
    .flatMap(({ sources }) => sources)
    .filter((source) => source.copied > 0 && families.has(source.family) && !own.includes(source))
    .map(({ file, member, copied }) => ({ file: basename(file), member, events: copied }));
  return { session: id, copies };
}

/** Marks the forgotten events as copies in each source that starts with some, and returns those sources. */
export function markForgottenCopies(forgotten: Forgotten[], rows: SourceRow[]): SourceRow[] {
  return forgotten
    .flatMap(({ copies }) => copies ?? [])
    .flatMap(({ file, member, events }) =>
      rows
        .filter((row) => row.file.endsWith(file) && row.member === member)
        .map((row) => Object.assign(row, { copied: Math.max(row.copied, events) })),
    );
}
