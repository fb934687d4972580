import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { listFolder, readOptional } from '../../base/files.ts';
import { type Fields, fields, isFields, number, string, tryParse } from '../../base/json.ts';
import { type Database, openDatabase } from '../../base/sqlite.ts';
import type { Address } from '../client.ts';
import type { Finder } from '../finder.ts';

// OpenCode keeps sessions, their messages and the messages' parts: now in SQLite, before in a tree of JSON files.

/** `data` and each part are null where the stored JSON is damaged. */
export interface Message {
  time: number;
  data: Fields | null;
  parts: (Fields | null)[];
}

export interface StoredSession {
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

/** The same file holds the user's credentials. Only the tables `session`, `message` and `part` are ever queried. */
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

const SESSIONS = `
  SELECT id, time_updated AS updated,
    (SELECT count(*) || ':' || total(time_updated) FROM message WHERE session_id = session.id) AS messages,
    (SELECT count(*) || ':' || total(time_updated) FROM part WHERE session_id = session.id) AS parts
  FROM session`;
/** For sharing out the work only. */
const TYPICAL_PART_BYTES = 2000;

export function findInDatabase(file: string, finder: Finder): void {
  for (const { id, updated, messages, parts } of withStore(file, (database) => database.prepare(SESSIONS).all())) {
    const bytes = Number.parseInt(string(parts), 10) * TYPICAL_PART_BYTES;
    const stamp = `${updated}:${messages}:${parts}`;
    finder.add({ client: 'opencode', file, member: string(id), stamp, bytes, modified: number(updated) ?? 0 });
  }
}

function readFromDatabase({ file, member }: Address, read: (session: StoredSession) => void): void {
  withStore(file, (database) => {
    const row = fields(database.prepare('SELECT * FROM session WHERE id = ?').get(member));
    const partsOf = database.prepare('SELECT data FROM part WHERE message_id = ? ORDER BY id');
    const dataOf = database.prepare('SELECT data FROM message WHERE id = ?');
    const rows = database
      .prepare('SELECT id, time_created FROM message WHERE session_id = ? ORDER BY time_created, id')
      .all(member);
    function* messages(): Generator<Message> {
      for (const { id = null, time_created } of rows) {
        yield {
          time: number(time_created) ?? 0,
          data: parse(dataOf.get(id)?.data),
          parts: partsOf.all(id).map(({ data }) => parse(data)),
        };
      }
    }
    const permissions = tryParse(string(row.permission));
    read({
      directory: string(row.directory),
      parent: string(row.parent_id),
      created: number(row.time_created) ?? 0,
      permissions,
      messages: messages(),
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
    directory,
    parent: string(info.parentID),
    created: number(fields(info.time).created) ?? 0,
    permissions: info.permission,
    messages: messages(),
  });
}

export const readStoredSession = (source: Address, read: (session: StoredSession) => void): void =>
  (source.member ? readFromDatabase : readFromTree)(source, read);
