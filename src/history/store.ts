import { closeSync, openSync, rmSync } from 'node:fs';
import { type Database, openDatabase } from '../base/sqlite.ts';
import type { SessionHeader, Skip } from '../clients/events.ts';
import type { ClientName } from '../clients/names.ts';
import { CLUES, type Digested } from './digest.ts';
import type { Suspect } from './templates.ts';

// The index has no migrations. It records the edition that wrote it, and any other starts afresh.
const SCHEMA = `
  CREATE TABLE edition (id TEXT NOT NULL);
  CREATE TABLE source (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    client TEXT NOT NULL,
    file TEXT NOT NULL,
    member TEXT NOT NULL,
    stamp TEXT,                               -- null if reading should be tried again
    summary TEXT NOT NULL,                    -- JSON: Summary
    marks TEXT NOT NULL,                      -- see Recorder.marks; one a line
    family TEXT NOT NULL DEFAULT '',          -- the sources that share history with it, if any do
    copied INTEGER NOT NULL DEFAULT 0,        -- how many leading events are copies
    copied_humans INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE digest (name TEXT NOT NULL, source INTEGER NOT NULL, value TEXT NOT NULL, PRIMARY KEY (source, name));
  CREATE TABLE memo (name TEXT PRIMARY KEY, value TEXT NOT NULL);  -- JSON: what was costly to find out
`;

/** What is known of a source without reading it again. */
export interface Summary extends SessionHeader {
  events: number;
  humans: number;
  ended: number;
  startedByReins: boolean;
  skips: Skip[];
  suspects: Suspect[];
}

export interface SourceRow {
  id: number;
  client: ClientName;
  file: string;
  member: string;
  stamp: string | null;
  summary: Summary;
  family: string;
  copied: number;
  copiedHumans: number;
  /** The indexes of its messages that are templates. It depends on the other sources, so it is not stored. */
  templates?: number[];
}

export class DamagedIndex extends Error {}

function parseStored<T>(json: unknown): T {
  try {
    return JSON.parse(json as string) as T;
  } catch (cause) {
    throw new DamagedIndex('A row of the index is not JSON', { cause });
  }
}

export function removeIndex(path: string): void {
  for (const suffix of ['-journal', '-wal', '-shm', '']) rmSync(path + suffix, { force: true, recursive: true });
}

/** Opens the index at `path`, or a throwaway one if that is empty. The caller holds the index's lock. */
export function openIndex(path: string, edition: string): Database {
  if (path) closeSync(openSync(path, 'a', 0o600));
  const database = openDatabase(path);
  try {
    // Not syncing is safe against a killed process. After a power cut the index may be damaged, and is rebuilt.
    database.exec('PRAGMA synchronous = OFF; PRAGMA secure_delete = ON');
    if (!database.prepare('SELECT 1 FROM sqlite_schema').get()) {
      database.exec(`BEGIN; ${SCHEMA}`);
      database.prepare('INSERT INTO edition VALUES (?)').run(edition);
      database.exec('COMMIT');
    }
    if (database.prepare('SELECT id FROM edition').get()?.id === edition) return database;
  } catch (error) {
    database.close();
    throw error;
  }
  database.close();
  removeIndex(path);
  return openIndex(path, edition);
}

/** A source that is read again gets a higher id, so this changes with any of them. */
export const stateOf = (database: Database): string =>
  String(
    database.prepare("SELECT count(*) || ' ' || total(id) || (SELECT id FROM edition) AS state FROM source").get()
      ?.state,
  );

/** One JSON text, because fetching thousands of rows through the driver costs several times as much. */
export function loadSources(database: Database): SourceRow[] {
  const query = `
    SELECT json_group_array(json_object(
      'id', id, 'client', client, 'file', file, 'member', member, 'stamp', stamp, 'summary', json(summary),
      'family', family, 'copied', copied, 'copiedHumans', copied_humans
    )) AS sources FROM source`;
  return parseStored(database.prepare(query).get()?.sources);
}

export function eraseDigests(database: Database, rows: SourceRow[]): void {
  database
    .prepare('DELETE FROM digest WHERE source IN (SELECT value FROM json_each(?))')
    .run(JSON.stringify(rows.map(({ id }) => id)));
}

/** Erases what the digests hold of the events that these sources have copied. Their clues still place them. */
export function eraseCopiedItems(database: Database, rows: SourceRow[]): void {
  for (const { id, copied } of rows)
    database
      .prepare(`
        UPDATE digest SET value = (
          SELECT json_group_array(json(item.value)) FROM json_each(digest.value) AS item WHERE item.value ->> 'at' >= :copied
        )
        WHERE source = :id AND name != :clues
          AND EXISTS (SELECT 1 FROM json_each(digest.value) AS item WHERE item.value ->> 'at' < :copied)`)
      .run({ id, copied, clues: CLUES });
}

/** What reading one source gave, ready to store. */
export interface Reading extends Pick<SourceRow, 'client' | 'file' | 'member' | 'stamp'> {
  summary: string;
  marks: string;
  /** A digest with no items is left out. */
  digests: [name: string, json: string][];
}

export function removeSources(database: Database, rows: SourceRow[]): void {
  const remove = database.prepare('DELETE FROM source WHERE id = ?');
  eraseDigests(database, rows);
  for (const { id } of rows) remove.run(id);
}

/** A function that stores a reading, as yet with no family, and returns its row. */
export function sourceWriter(database: Database): (reading: Reading) => SourceRow {
  const addSource = database.prepare(
    'INSERT INTO source (client, file, member, stamp, summary, marks) VALUES (?, ?, ?, ?, ?, ?)',
  );
  const addDigest = database.prepare('INSERT INTO digest (source, name, value) VALUES (?, ?, ?)');
  return ({ client, file, member, stamp, summary, marks, digests }) => {
    const id = Number(addSource.run(client, file, member, stamp, summary, marks).lastInsertRowid);
    for (const [name, json] of digests) addDigest.run(id, name, json);
    return { id, client, file, member, stamp, summary: parseStored(summary), family: '', copied: 0, copiedHumans: 0 };
  };
}

/** Each source's marks, one a line. */
export const loadMarks = (database: Database): Record<number, string> =>
  parseStored(
    database.prepare("SELECT json_group_object(id, marks) AS marks FROM source WHERE marks <> ''").get()?.marks,
  );

export function saveFamilies(database: Database, rows: SourceRow[]): void {
  const update = `
    UPDATE source SET family = value ->> 1, copied = value ->> 2, copied_humans = value ->> 3
    FROM json_each(?) WHERE source.id = value ->> 0`;
  database.prepare(update).run(JSON.stringify(rows.map((row) => [row.id, row.family, row.copied, row.copiedHumans])));
}

/** One digest's items, by source, without those about a template. */
export function loadDigests<Item extends Digested>(
  database: Database,
  name: string,
  rows: SourceRow[],
): Record<number, Item[]> {
  const query = `
    SELECT json_group_object(source, json(value)) AS digests FROM digest
    WHERE name = ? AND source IN (SELECT value FROM json_each(?))`;
  const stored = database.prepare(query).get(name, JSON.stringify(rows.map(({ id }) => id)));
  const items = parseStored<Record<number, Item[]>>(stored?.digests);
  for (const { id, templates } of rows) {
    if (templates && items[id]) items[id] = items[id].filter(({ at }) => !templates.includes(at));
  }
  return items;
}

export function loadMemo<Value>(database: Database, name: string): Value | undefined {
  const row = database.prepare('SELECT value FROM memo WHERE name = ?').get(name);
  return row ? parseStored(row.value) : undefined;
}

export function saveMemo(database: Database, name: string, value: object): void {
  database.prepare('INSERT OR REPLACE INTO memo VALUES (?, ?)').run(name, JSON.stringify(value));
}
