import { basename, dirname, join } from 'node:path';
import { failed, messageOf, ReinsError, refused } from '../../base/errors.ts';
import { listFolder, removeTemporaries } from '../../base/files.ts';
import { shortHash } from '../../base/hash.ts';
import { withLock } from '../../base/lock.ts';
import { isUnwritable } from '../../base/sqlite.ts';
import type { Session } from '../model.ts';
import { writeDocument } from './documents.ts';
import { storable } from './secrets.ts';
import { readSession, SESSION_FILE } from './session.ts';

export const LOCK_FILE = '.lock';

export const passName = (pass: number): string => String(pass).padStart(2, '0');

/** One audit's folder, and its session as last read or saved. */
export class Audit {
  readonly folder: string;
  /** The folder's name, which is what `--session` takes even if the folder was renamed. */
  readonly slug: string;
  session: Session;
  readonly #isInHomeStore: boolean;

  constructor(folder: string, isInHomeStore: boolean, session = readSession(folder)) {
    this.folder = folder;
    this.#isInHomeStore = isInHomeStore;
    this.slug = basename(folder);
    this.session = session;
  }

  /** An audit that is kept in its project follows it when it is moved or cloned, and cannot claim another. */
  get project(): string {
    return this.#isInHomeStore && this.session.store === 'home' ? this.session.project : dirname(dirname(this.folder));
  }

  /** Tells it from any other audit with its slug. It is made of where and when it began, so it outlasts a move. */
  get id(): string {
    return shortHash(`${this.session.project}\n${this.session.createdAt}`, 16);
  }

  /** The lens's word for a unit. */
  get noun(): string {
    return this.session.rubric.unit;
  }

  file(name: string): string {
    return join(this.folder, name);
  }

  passFile(name: string, pass = this.session.pass): string {
    return join(this.folder, 'passes', passName(pass), name);
  }

  save(changes: Partial<Session>, at: string): void {
    const session = storable({ ...this.session, ...changes, updatedAt: at });
    writeDocument(this.file(SESSION_FILE), session);
    this.session = session;
  }

  /**
   * An audit can arrive with a cloned repository. A link in it would turn our reads and writes on any file of the
   * user's, and the lock empties a file that it cannot open.
   */
  requireNoLinks(): this {
    const folders = [this.folder];
    for (const folder of folders) {
      for (const entry of listFolder(folder)) {
        const path = join(folder, entry.name);
        if (entry.isDirectory()) folders.push(path);
        else if (entry.isSymbolicLink())
          throw refused('unreadable_session', `${path} is a symbolic link, and an audit holds only its own files.`);
      }
    }
    return this;
  }

  /** Runs `work` as the only writer, on the session as it stands once the lock is held. */
  async locked<T>(work: () => T | Promise<T>): Promise<T> {
    try {
      return await withLock(this.file(LOCK_FILE), () => {
        this.session = readSession(this.folder);
        const { pass } = this.session;
        for (const folder of [this.folder, this.passFile('', pass), this.passFile('', pass - 1)])
          removeTemporaries(folder);
        return work();
      });
    } catch (error) {
      if (error instanceof ReinsError || !isUnwritable(error)) throw error;
      throw failed('unwritable', `${this.folder} cannot be written: ${messageOf(error)}.`);
    }
  }
}

export const timeOf = (clock: { now(): number }): string => new Date(clock.now()).toISOString();
