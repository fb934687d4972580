import { createRequire } from 'node:module';
import type { DatabaseSync } from 'node:sqlite';
import { messageOf, refused } from './errors.ts';

export type Database = DatabaseSync;
type Driver = { DatabaseSync: typeof DatabaseSync };

let driver: Driver | undefined;

function loadDriver(): Driver {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major >= 24 || (major === 22 && minor >= 16)) {
    const { emitWarning } = process;
    process.emitWarning = () => {}; // "SQLite is an experimental feature"
    try {
      return process.getBuiltinModule('node:sqlite') as Driver;
    } finally {
      process.emitWarning = emitWarning;
    }
  }
  try {
    return createRequire(import.meta.url)('@photostructure/sqlite') as Driver;
  } catch (error) {
    throw refused(
      'no_sqlite',
      `Node ${process.versions.node} needs the optional package @photostructure/sqlite, which did not load ` +
        `(${messageOf(error).split('\n')[0]}). Install reins with its optional dependencies, or use Node 22.16 or newer.`,
    );
  }
}

/** An empty path gives a private database that disappears when it is closed. */
export function openDatabase(path: string, { readOnly = false, waitMs = 5000 } = {}): Database {
  driver ??= loadDriver();
  const database = new driver.DatabaseSync(path, { readOnly });
  database.exec(`PRAGMA busy_timeout = ${waitMs}`);
  return database;
}

// The two drivers put their codes in different fields, but both pass on SQLite's own messages.
export const isBusy = (error: unknown): boolean => /database is locked/.test(messageOf(error));

export const isDamaged = (error: unknown): boolean =>
  /is not a database|malformed|no such (?:table|column)|unsupported file format|constraint failed/.test(
    messageOf(error),
  );

export const isUnwritable = (error: unknown): boolean =>
  /unable to open database|readonly database|disk is full|disk I\/O error/.test(messageOf(error));
