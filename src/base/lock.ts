import { existsSync, rmSync, truncateSync } from 'node:fs';
import { dirname } from 'node:path';
import { expired } from './errors.ts';
import { makePrivateFolder } from './files.ts';
import { type Database, isBusy, isDamaged, openDatabase } from './sqlite.ts';

const POLL_MS = 15;

interface LockOptions {
  waitMs?: number;
  /** Called while another holder is in the way. */
  onWait?(): void;
}

function tryAcquire(path: string): Database | null {
  let database: Database | undefined;
  try {
    database = openDatabase(path, { waitMs: 0 });
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return database;
  } catch (error) {
    database?.close();
    // A lock file has no content worth keeping, and nobody can be holding one that SQLite rejects.
    if (isDamaged(error)) truncateSync(path);
    // SQLite's errors do not name their file.
    else if (!isBusy(error)) throw Object.assign(error as Error, { path });
    return null;
  }
}

/**
 * Runs `work` while holding the lock at `path`, against other processes and other callers in this one.
 * The lock is an open SQLite transaction, so the kernel frees it when its holder dies, however that happens.
 */
export async function withLock<T>(path: string, work: () => T | Promise<T>, options: LockOptions = {}): Promise<T> {
  const { waitMs = 30_000, onWait } = options;
  makePrivateFolder(dirname(path));
  const deadline = process.uptime() + waitMs / 1000;
  let held = tryAcquire(path);
  while (!held) {
    if (process.uptime() > deadline) {
      throw expired('lock_timeout', `Another reins process still holds ${path} after ${waitMs / 1000} s.`);
    }
    onWait?.();
    await new Promise((resume) => setTimeout(resume, POLL_MS * (1 + Math.random())));
    held = tryAcquire(path);
  }
  try {
    return await work();
  } finally {
    held.close();
  }
}

/**
 * Makes a file that `isHeld` until the returned function removes it, or until this process dies. No other process may
 * use the same name. Unlike a process id, this cannot be reused, and is seen from outside a sandbox.
 */
export function hold(path: string): () => void {
  makePrivateFolder(dirname(path));
  const database = openDatabase(path);
  const release = (): void => {
    database.close();
    rmSync(path, { force: true });
  };
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    release();
    throw error;
  }
  return release;
}

/** It only reads, so two who ask at once do not take each other for the holder. */
export function isHeld(path: string): boolean {
  let database: Database | undefined;
  try {
    database = openDatabase(path, { readOnly: true, waitMs: 0 });
    database.exec('SELECT 1 FROM sqlite_master');
    return false;
  } catch (error) {
    if (isBusy(error)) return true;
    if (isDamaged(error) || !existsSync(path)) return false;
    throw error;
  } finally {
    database?.close();
  }
}
