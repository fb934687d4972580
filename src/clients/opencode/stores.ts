import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listFolder, readOptional } from '../../base/files.ts';
import { type Fields, fields, isFields, items, number, string, tryParse } from '../../base/json.ts';
import { type Database, openDatabase } from '../../base/sqlite.ts';
import type { Address } from '../client.ts';
import type { Finder } from '../finder.ts';

// OpenCode keeps sessions, their messages and the messages' parts: now in SQLite, before in a tree of JSON files.

/** `data` and each part are null where the stored JSON is damaged. */
export interface Message {
  time: number;
  data: Fields | null;
  parts: (Fields | null)[];
  /** The person took back this message and the rest. They are deleted at the next prompt. */
  isUndone?: boolean;
}

type Version = 1 | 2;

export interface StoredSession {
  version: Version;
  directory: string;
  parent: string;
  created: number;
  permissions: unknown;
  messages: Iterable<Message>;
}

function parse(text: unknown): Fields | null {
  const value = tryParse(string(text));
  return isFields(value) ? value : null;
}

/** The same file holds the user's credentials. Only the rows of `TABLES` are ever read. */
function withStore<T>(file: string, work: (database: Database) => T): T {
  const database = openDatabase(file, { readOnly: true });
  try {
    database.exec('BEGIN'); // One view of a database that is being written.
    const result = work(database);
    database.exec('COMMIT'); // Closing keeps the lock until the statements have been collected.
    return result;
  } finally {
    database.close();
  }
}

/** Version 2 adds its tables to version 1's database, and copies the sessions. Both versions may then go on using it. */
const TABLES = {
  1: { session: 'session', message: 'message', part: 'part', messageOrder: 'time_created, id', partOrder: 'id' },
  2: {
    session: 'session_v2',
    message: 'session_message',
    part: 'session_part',
    messageOrder: 'seq',
    partOrder: 'ordinal',
  },
} as const;

function tablesIn(database: Database): Set<unknown> {
  const rows = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all();
  return new Set(rows.map(({ name }) => name));
}

/** The version whose tables have the session's latest message. A mere copy leaves it with version 1. */
function versionOf(database: Database, tables: Set<unknown>, id: string): Version {
  if (!tables.has('session_v2')) return 1;
  if (!tables.has('session')) return 2;
  const original = database.prepare('SELECT time_updated FROM session WHERE id = ?').get(id);
  if (!original) return 2;
  const newer = database.prepare('SELECT 1 FROM session_message WHERE session_id = ? AND time_created > ?');
  return newer.get(id, original.time_updated ?? 0) ? 2 : 1;
}

/** For sharing out the work only. */
const TYPICAL_PART_BYTES = 2000;

function sessionsIn(database: Database, tables: Set<unknown>, version: Version): Fields[] {
  const { session, message, part } = TABLES[version];
  if (!tables.has(session)) return [];
  const stampOf = (table: string): string =>
    `(SELECT count(*) || ':' || total(time_updated) FROM ${table} WHERE session_id = ${session}.id)`;
  // Early releases of version 2 have no table of parts.
  const parts = tables.has(part) ? stampOf(part) : "'0'";
  return database
    .prepare(`SELECT id, time_updated AS updated, ${stampOf(message)} AS messages, ${parts} AS parts FROM ${session}`)
    .all()
    .filter(({ id }) => versionOf(database, tables, string(id)) === version);
}

export function findInDatabase(file: string, finder: Finder): void {
  const sessions = withStore(file, (database) => {
    const tables = tablesIn(database);
    if (tables.size && !tables.has('session') && !tables.has('session_v2'))
      throw new Error('its tables are not those of OpenCode 1 or 2');
    return [...sessionsIn(database, tables, 1), ...sessionsIn(database, tables, 2)];
  });
  for (const { id, updated, messages, parts } of sessions) {
    const count = Math.max(Number.parseInt(string(messages), 10), Number.parseInt(string(parts), 10));
    const stamp = `${updated}:${messages}:${parts}`;
    const bytes = count * TYPICAL_PART_BYTES;
    finder.add({ client: 'opencode', file, member: string(id), stamp, bytes, modified: number(updated) ?? 0 });
  }
}

function* messagesIn(database: Database, version: Version, session: string, undone: unknown): Generator<Message> {
  const { message, part, messageOrder, partOrder } = TABLES[version];
  const partsOf = tablesIn(database).has(part)
    ? database.prepare(`SELECT data FROM ${part} WHERE message_id = ? ORDER BY ${partOrder}`)
    : null;
  const rowOf = database.prepare(`SELECT * FROM ${message} WHERE id = ?`);
  const ids = database.prepare(`SELECT id FROM ${message} WHERE session_id = ? ORDER BY ${messageOrder}`).all(session);
  for (const { id = null } of ids) {
    const row = fields(rowOf.get(id));
    const data = parse(row.data);
    // Version 2 has a message's parts in the table only while it is being written.
    const parts = partsOf?.all(id).map((one) => parse(one.data)) ?? [];
    yield {
      time: number(row.time_created) ?? 0,
      data: data && { ...data, type: row.type },
      parts: parts.length ? parts : items(data?.content).map(fields),
      isUndone: id === undone,
    };
  }
}

function readFromDatabase({ file, member }: Address, read: (session: StoredSession) => void): void {
  withStore(file, (database) => {
    const version = versionOf(database, tablesIn(database), member);
    const row = fields(database.prepare(`SELECT * FROM ${TABLES[version].session} WHERE id = ?`).get(member));
    read({
      version,
      directory: string(row.directory),
      parent: string(row.parent_id),
      created: number(row.time_created) ?? 0,
      permissions: tryParse(string(row.permission)),
      messages: messagesIn(database, version, member, parse(row.revert)?.messageID),
    });
  });
}

const jsonFiles = (folder: string): string[] =>
  listFolder(folder)
    .flatMap(({ name }) => (name.endsWith('.json') ? join(folder, name) : []))
    .sort();

const partsFolder = (storage: string, messageFile: string): string =>
  join(storage, 'part', basename(messageFile, '.json'));

/** A session of the tree is known by its folder of messages. */
export function findInTree(storage: string, finder: Finder): void {
  const inDatabase = new Set(finder.sources.map(({ member }) => member));
  for (const folder of finder.foldersIn(join(storage, 'message'))) {
    if (inDatabase.has(basename(folder))) continue;
    finder.attempt(folder, () => {
      const messages = jsonFiles(folder);
      // Parts change only while their message is the newest.
      const newest = messages.slice(-1).flatMap((file) => jsonFiles(partsFolder(storage, file)));
      const times = [...messages, ...newest].map((file) => statSync(file).mtimeMs);
      const modified = times.reduce((latest, time) => Math.max(latest, time), 0);
      const bytes = messages.length * 4 * TYPICAL_PART_BYTES;
      finder.add({
        client: 'opencode',
        file: folder,
        member: '',
        stamp: `${times.length}:${modified}`,
        bytes,
        modified,
      });
    });
  }
}

function readFromTree({ file: folder }: Address, read: (session: StoredSession) => void): void {
  const storage = dirname(dirname(folder));
  const projects = listFolder(join(storage, 'session'));
  const info = fields(
    projects
      .map(({ name }) => parse(readOptional(join(storage, 'session', name, `${basename(folder)}.json`))))
      .find(Boolean),
  );
  const heads = jsonFiles(folder)
    .map((file) => ({ file, data: parse(readOptional(file)) }))
    .map((head) => ({ ...head, time: number(fields(head.data?.time).created) ?? 0 }))
    .sort((a, b) => a.time - b.time);
  function* messages(): Generator<Message> {
    for (const { file, data, time } of heads) {
      yield { time, data, parts: jsonFiles(partsFolder(storage, file)).map((part) => parse(readOptional(part))) };
    }
  }
  const directory =
    string(info.directory) || (heads.map(({ data }) => string(fields(data?.path).cwd)).find(Boolean) ?? '');
  read({
    version: 1,
    directory,
    parent: string(info.parentID),
    created: number(fields(info.time).created) ?? 0,
    permissions: info.permission,
    messages: messages(),
  });
}

export const readStoredSession = (source: Address, read: (session: StoredSession) => void): void =>
  (source.member ? readFromDatabase : readFromTree)(source, read);
