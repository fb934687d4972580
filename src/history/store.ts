import { closeSync, openSync, rmSync } from 'node:fs';
import { buildId } from '../base/package.ts';
import { type Database, openDatabase } from '../base/sqlite.ts';
import type { SessionEvent, SessionHeader, Skip } from '../clients/events.ts';
import type { ClientName } from '../clients/names.ts';

// The index has no migrations. It records the build that wrote it, and any other build starts afresh.
const SCHEMA = `
  CREATE TABLE build (id TEXT NOT NULL);
  CREATE TABLE source (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    client TEXT NOT NULL,
    file TEXT NOT NULL,
    member TEXT NOT NULL,
    stamp TEXT,                               -- null until the source has been read to its end
    summary TEXT,                             -- JSON: Summary
    marks TEXT,                               -- see Recorder.marks; one a line
    family TEXT NOT NULL DEFAULT '',          -- the sources that it was compared with for copies
    copied INTEGER NOT NULL DEFAULT 0,        -- how many leading events are copies
    copied_humans INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE page (source INTEGER NOT NULL, events TEXT NOT NULL);  -- JSON: SessionEvent[], in rowid order
  CREATE INDEX page_source ON page (source);
  CREATE TABLE digest (name TEXT NOT NULL, source INTEGER NOT NULL, value TEXT NOT NULL, PRIMARY KEY (source, name));
`;

/** What is known of a source without loading its events. */
export interface Summary extends SessionHeader {
  events: number;
  humans: number;
  ended: number;
  startedByReins: boolean;
  skips: Skip[];
}

export interface SourceRow {
  id: number;
  client: ClientName;
  file: string;
  member: string;
  stamp: string | null;
  summary: Summary | null;
  family: string;
  copied: number;
  copiedHumans: number;
}

export class DamagedIndex extends Error {}

export function parseStored<T>(json: unknown): T {
  try {
    return JSON.parse(json as string) as T;
  } catch (cause) {
    throw new DamagedIndex('A row of the index is not JSON', { cause });
  }
}

/** Not syncing is safe against a killed process. After a power cut the index may be damaged, and is rebuilt. */
export function connect(path: string): Database {
  const database = openDatabase(path, { waitMs: 60_000 });
  try {
    database.exec('PRAGMA page_size = 16384; PRAGMA synchronous = OFF; PRAGMA journal_mode = TRUNCATE');
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

export function removeIndex(path: string): void {
  for (const suffix of ['-journal', '-wal', '-shm', '']) rmSync(path + suffix, { force: true, recursive: true });
}

/** Opens the index at `path`, or a throwaway one if that is empty. The caller holds the index's lock. */
export function openIndex(path: string): Database {
  if (path) closeSync(openSync(path, 'a', 0o600));
  const database = connect(path);
  try {
    if (!database.prepare('SELECT 1 FROM sqlite_schema').get()) {
      database.exec(`BEGIN; ${SCHEMA}`);
      database.prepare('INSERT INTO build VALUES (?)').run(buildId());
      database.exec('COMMIT');
    }
    if (database.prepare('SELECT id FROM build').get()?.id === buildId()) return database;
  } catch (error) {
    database.close();
    throw error;
  }
  database.close();
  removeIndex(path);
  return openIndex(path);
}

/** One JSON text, because fetching thousands of rows through the driver costs several times as much. */
export function loadSources(database: Database): SourceRow[] {
  const query = `
    SELECT json_group_array(json_object(
      'id', id, 'client', client, 'file', file, 'member', member, 'stamp', stamp, 'summary', json(summary),
      'family', family, 'copied', copied, 'copiedHumans', copied_humans
    )) AS sources FROM source`;
  return parseStored(database.prepare(query).get()?.sources);
}

/** A source's events, copies included, a page at a time. */
export function* loadPages(database: Database, source: number): Generator<SessionEvent[]> {
  const page = database.prepare('SELECT events FROM page WHERE rowid = ?');
  for (const { id = null } of database
    .prepare('SELECT rowid AS id FROM page WHERE source = ? ORDER BY rowid')
    .all(source)) {
    yield parseStored(page.get(id)?.events);
  }
}

/** Removes what was read from these sources, and leaves their rows. */
export function eraseContent(database: Database, sources: number[]): void {
  for (const table of ['page', 'digest']) {
    database
      .prepare(`DELETE FROM ${table} WHERE source IN (SELECT value FROM json_each(?))`)
      .run(JSON.stringify(sources));
  }
}
