import { join, parse } from 'node:path';
import { AppendLog } from '../base/append-log.ts';
import { isSystemError, ReinsError } from '../base/errors.ts';
import { fields } from '../base/json.ts';
import { dataHome, type Place } from '../base/locations.ts';
import { isUnwritable } from '../base/sqlite.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import { forgottenLog } from './forgotten.ts';
import type { Session } from './session.ts';

// Clients delete transcripts, most after 30 days. So what was found in a session is also written to a log. While the
// transcript exists, what is found in it now replaces that record. Once it is gone, the record stands in for it.

interface InFile {
  file: string;
}

export interface KeptSession<Item>
  extends Pick<Session, 'client' | 'mode' | 'automated' | 'parent' | 'started' | 'ended' | 'humanMessages' | 'events'> {
  session: string;
  project: string;
  root: string | null;
  /** The sessions that it began with a copy of, as a fork or a resume does. */
  copiedFrom: string[];
  items: Item[];
}

/** One kind of thing that is kept of sessions. */
export interface Keeping<Item extends InFile> {
  /** In the folder of private records. */
  file: string;
  isItem(value: unknown): boolean;
  /** The same for an item and for its copy in a fork. */
  contentOf(item: Item): string;
}

/** Held by `keep` while it works, so that `forget` can wait for it. */
export const keepingLock = (place: Place): string => join(dataHome(place), 'keep.lock');

/** A later line replaces an earlier one for the same session. */
export function keptLog<Item extends InFile>(place: Place, keeping: Keeping<Item>): AppendLog<KeptSession<Item>> {
  // There are thousands, so they are checked by hand rather than by a schema.
  const isRecord = (value: unknown): value is KeptSession<Item> => {
    const { session, client, project, ended, copiedFrom, items } = fields(value);
    return (
      typeof session === 'string' &&
      CLIENT_NAMES.some((name) => name === client) &&
      typeof project === 'string' &&
      typeof ended === 'number' &&
      Array.isArray(copiedFrom) &&
      Array.isArray(items) &&
      items.every(keeping.isItem)
    );
  };
  return new AppendLog(join(dataHome(place), keeping.file), 1, isRecord);
}

/** Whether the client has deleted the session's transcript. */
export const isGone = ({ sources }: Session): boolean => sources.length === 0;

function sessionOf(record: KeptSession<unknown>): Session {
  const { session: id, client, mode, automated, parent, started, ended, humanMessages, events } = record;
  const project = { name: record.project, root: record.root };
  const unknown = { cwd: null, top: null, model: null, startedByReins: false, sources: [] };
  return { id, client, project, mode, automated, parent, started, ended, humanMessages, events, ...unknown };
}

function recordOf<Item>(session: Session, copiedFrom: string[], items: Item[]): KeptSession<Item> {
  const { id, client, project, mode, automated, parent, started, ended, humanMessages, events } = session;
  const facts = { client, mode, automated, parent, started, ended, humanMessages, events };
  return { session: id, project: project.name, root: project.root, ...facts, copiedFrom, items };
}

/** The sessions with which this one shares its first events, if those count as theirs. */
function originalsOf(session: Session, all: Session[]): string[] {
  const families = session.sources.filter(({ copied, family }) => copied > 0 && family).map(({ family }) => family);
  if (!families.length) return [];
  const relatives = all.filter(({ sources }) => sources.some(({ family }) => families.includes(family)));
  return relatives.map(({ id }) => id).filter((id) => id !== session.id);
}

/** With its original gone, a fork seems to own the events that it copied. They are counted in the original's record. */
function withoutCopies<Item extends InFile>(items: Item[], originals: Item[], { contentOf }: Keeping<Item>): Item[] {
  const unmatched = originals.map(contentOf);
  if (!unmatched.length) return items;
  return items.filter((item) => {
    const index = unmatched.indexOf(contentOf(item));
    if (index !== -1) unmatched.splice(index, 1);
    return index === -1;
  });
}

/** A session's records, without those that the person had reins forget. */
function readRecords<Item>(
  place: Place,
  log: AppendLog<KeptSession<Item>>,
): { records: Map<string, KeptSession<Item>>; lines: number; warnings: string[] } {
  const { entries, warnings } = log.read();
  const forgotten = new Set(
    forgottenLog(place)
      .read()
      .entries.map(({ session }) => session),
  );
  const remembered = entries.filter(({ session, parent }) => !forgotten.has(session) && !forgotten.has(parent ?? ''));
  return { records: new Map(remembered.map((record) => [record.session, record])), lines: entries.length, warnings };
}

/** Appends the records, and drops the lines that they replace once those are a quarter of the log. */
function write<Item>(log: AppendLog<KeptSession<Item>>, changed: KeptSession<Item>[], isWasteful: boolean): void {
  log.append(changed);
  if (!isWasteful) return;
  const last = new Map(log.read().entries.map(({ session }, index) => [session, index]));
  log.rewrite((record, index) => (last.get(record.session) === index ? record : null));
}

/** Says whether a transcript is still there. A client may have moved it, so its name is enough. */
function fileFinder(all: Session[]): (file: string) => boolean {
  const paths = new Set(all.flatMap(({ sources }) => sources.map(({ file }) => file)));
  let names: Set<string> | undefined;
  return (file) => {
    if (paths.has(file)) return true;
    names ??= new Set([...paths].map((path) => parse(path).name));
    return names.has(parse(file).name);
  };
}

/** There are thousands to check on every run, so only their lists are compared as text. */
function differs<Item>(record: KeptSession<Item>, earlier: KeptSession<Item> | undefined): boolean {
  for (const key in record) {
    const [now, then] = [fields(record)[key], fields(earlier)[key]];
    if (now !== then && JSON.stringify(now) !== JSON.stringify(then)) return true;
  }
  return false;
}

export interface Kept<Item> {
  /** The sessions that were judged, and then every one whose transcript is gone. */
  items: Map<Session, Item[]>;
  warnings: string[];
}

/**
 * Records what has just been found in some sessions, and returns it with what was found in those that are gone. `all` is
 * every session of the history. A recorded item for which `wasSought` is false stays, since nobody looked for it now.
 */
export async function keep<Item extends InFile>(
  place: Place,
  keeping: Keeping<Item>,
  all: Session[],
  found: Map<Session, Item[]>,
  wasSought: (item: Item) => boolean = () => true,
): Promise<Kept<Item>> {
  const log = keptLog(place, keeping);
  const existing = new Set(all.map(({ id }) => id));
  // A session can lose one of its files and keep another.
  const hasFile = fileFinder(all);
  const stays = (item: Item): boolean => !wasSought(item) || !hasFile(item.file);
  const kept: Kept<Item> = { items: new Map(found), warnings: [] };
  try {
    const { records, lines, warnings } = readRecords(place, log);
    kept.warnings.push(...warnings);
    const changed: KeptSession<Item>[] = [];
    for (const [session, fresh] of found) {
      const earlier = records.get(session.id);
      const copiedFrom = [...new Set([...(earlier?.copiedFrom ?? []), ...originalsOf(session, all)])];
      const staying = earlier?.items.filter(stays) ?? [];
      const ofOriginals = copiedFrom.flatMap((id) => (existing.has(id) ? [] : (records.get(id)?.items ?? [])));
      const items = [...staying, ...withoutCopies(fresh, [...staying, ...ofOriginals], keeping)];
      kept.items.set(session, items);
      const record = recordOf(session, copiedFrom, items);
      if (differs(record, earlier)) changed.push(record);
      records.set(session.id, record);
    }
    for (const record of records.values())
      if (!existing.has(record.session)) kept.items.set(sessionOf(record), record.items);
    const isWasteful = records.size < 0.75 * (lines + changed.length);
    if (changed.length) await log.locked(() => write(log, changed, isWasteful));
  } catch (error) {
    // Where the log cannot be read or written, as in a sandbox, history alone answers.
    if (error instanceof ReinsError) kept.warnings.push(error.message);
    else if (!isSystemError(error) && !isUnwritable(error)) throw error;
  }
  return kept;
}
