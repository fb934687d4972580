import { createHmac, randomBytes } from 'node:crypto';
import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { AppendLog } from '../../base/append-log.ts';
import { failed } from '../../base/errors.ts';
import {
  listFolder,
  MIB,
  makePrivateFolder,
  readOptional,
  readText,
  removeTemporaries,
  writeAtomic,
} from '../../base/files.ts';
import { withLock } from '../../base/lock.ts';
import { brief } from '../../base/text.ts';
import { readSettings } from '../../config/config.ts';
import { configTextAt } from '../../config/config-text.ts';
import { OPERATION_STATE } from '../../config/owned/operations.ts';
import type { Repository } from '../../git/repository.ts';
import { homeOf } from '../checkouts.ts';
import { type Entry, FORMAT, isEntry } from './entry.ts';

const MONTHS_KEPT = 24;
const MONTH = /^\d{4}-\d\d\.jsonl$/;
const ARCHIVE = /^logbook-[\dTZ-]+\.jsonl$/;
/** A command that has its result should not wait long only to record it. */
const APPEND_WAIT_MS = 5000;

const namesIn = (folder: string, pattern: RegExp): string[] =>
  listFolder(folder)
    .flatMap(({ name }) => (pattern.test(name) ? name : []))
    .sort();

const logAt = (path: string): AppendLog<Entry> => new AppendLog(path, FORMAT, isEntry);

function monthFile(now: number, monthsBack = 0): string {
  const date = new Date(now);
  return `${new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - monthsBack)).toISOString().slice(0, 7)}.jsonl`;
}

/** Either this checkout's settings or the main one's can turn it off. */
export async function isRecording(repository: Repository): Promise<boolean> {
  for (const root of new Set([repository.root, homeOf(repository).root])) {
    const { settings } = await readSettings(root, 'project', configTextAt(root, repository.env));
    if (settings.record_logbook === false) return false;
  }
  return true;
}

export class Logbook {
  readonly #active: string;
  readonly #archives: string;
  readonly #recovery: string;
  readonly #lock: string;
  readonly #key: string;

  constructor(repository: Repository) {
    this.#active = repository.shared(OPERATION_STATE.logbook);
    this.#archives = repository.shared(OPERATION_STATE.archives);
    this.#recovery = repository.shared(OPERATION_STATE.recovery);
    this.#lock = repository.shared(OPERATION_STATE.logbookLock);
    this.#key = repository.shared(OPERATION_STATE.key);
  }

  archives(): string[] {
    return namesIn(this.#archives, ARCHIVE);
  }

  /** The active logbook, or one archive. The oldest entry is first. */
  read(archive?: string): { entries: Entry[]; warnings: string[] } {
    if (archive !== undefined && !this.archives().includes(archive))
      throw failed(
        'unknown_archive',
        `There is no archive called "${brief(archive, 80)}". It takes a name, not a path. ` +
          `The archives: ${this.archives().join(', ') || 'none'}.`,
        'reins patterns',
      ).with({ archives: this.archives() });
    const parts = (archive ? [join(this.#archives, archive)] : this.#months()).map((path) => logAt(path).read());
    return {
      entries: parts.flatMap(({ entries }) => entries).sort((a, b) => Date.parse(a.time) - Date.parse(b.time)),
      warnings: parts.flatMap(({ warnings }) => warnings),
    };
  }

  /** Of the active logbook, with its unreadable lines. */
  bytes(): number {
    return this.#months().reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
  }

  /** `entry` is given the function that makes keyed digests. */
  append(now: number, entry: (digest: (text: string) => string) => Entry): Promise<void> {
    return this.#locked(() => {
      const key = this.#readKey();
      const digest = (text: string): string => createHmac('sha256', key).update(text).digest('hex').slice(0, 32);
      logAt(join(this.#active, monthFile(now))).append([entry(digest)]);
      for (const name of namesIn(this.#active, MONTH))
        if (name <= monthFile(now, MONTHS_KEPT)) rmSync(join(this.#active, name));
    }, APPEND_WAIT_MS);
  }

  /**
   * Seals or deletes the active logbook, unless `guard` throws. One rename decides it, and whoever takes the lock next
   * can finish the rest. Returns the archive's name.
   */
  close(how: 'seal' | 'reset', now: number, guard: () => void): Promise<string | null> {
    return this.#locked(() => {
      guard();
      if (!this.#months().length) return null;
      const archive = how === 'seal' ? this.#newArchive(now) : null;
      makePrivateFolder(this.#recovery);
      renameSync(this.#active, join(this.#recovery, archive ?? 'reset'));
      this.#finish();
      return archive;
    });
  }

  /** Finishes a seal or a reset that was cut short. Returns whether there was one. */
  async recover(): Promise<boolean> {
    if (!this.#detached().length) return false;
    return this.#locked(() => true);
  }

  #locked<T>(work: () => T, waitMs?: number): Promise<T> {
    const finishFirst = (): T => {
      this.#finish();
      return work();
    };
    return withLock(this.#lock, finishFirst, { waitMs });
  }

  #months(folder = this.#active): string[] {
    return namesIn(folder, MONTH).map((name) => join(folder, name));
  }

  #detached(): string[] {
    return [...namesIn(this.#recovery, /^reset$/), ...namesIn(this.#recovery, ARCHIVE)];
  }

  #finish(): void {
    for (const name of this.#detached()) {
      const [source, archive] = [join(this.#recovery, name), join(this.#archives, name)];
      // Once the archive is there, the source may be half deleted.
      if (ARCHIVE.test(name) && !existsSync(archive)) {
        removeTemporaries(this.#archives);
        const texts = this.#months(source).map((path) => readText(path, 256 * MIB) ?? '');
        writeAtomic(archive, texts.map((text) => (!text || text.endsWith('\n') ? text : `${text}\n`)).join(''));
      }
      rmSync(source, { recursive: true });
    }
  }

  #newArchive(now: number): string {
    const stamp = new Date(now).toISOString().replace(/[-:]|\.\d+/g, '');
    for (let count = 1; ; count++) {
      const name = `logbook-${stamp}${count > 1 ? `-${count}` : ''}.jsonl`;
      if (!existsSync(join(this.#archives, name))) return name;
    }
  }

  /** With a new key, earlier digests only stop matching. */
  #readKey(): string {
    const known = readOptional(this.#key)?.trim();
    if (known && /^[0-9a-f]{64}$/.test(known)) return known;
    const key = randomBytes(32).toString('hex');
    writeAtomic(this.#key, `${key}\n`, { mode: 0o600 });
    return key;
  }
}
