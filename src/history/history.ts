import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { isSystemError, messageOf } from '../base/errors.ts';
import { cacheHome } from '../base/locations.ts';
import { withLock } from '../base/lock.ts';
import { type Project, projectAt } from '../base/project.ts';
import { type Database, isDamaged, isUnwritable, transaction } from '../base/sqlite.ts';
import type { SessionEvent } from '../clients/events.ts';
import type { Digest } from './digest.ts';
import { forgottenLog } from './forgotten.ts';
import { type Refreshed, refresh } from './refresh.ts';
import { type Session, sessionsOf } from './session.ts';
import type { Skipped } from './skipped.ts';
import { DamagedIndex, eraseContent, loadPages, openIndex, parseStored, removeIndex } from './store.ts';

const LOCK_WAIT_MS = 300_000;

export type Located<T> = T & { file: string };

/** The indexed history of every client. Valid only inside `withHistory`. */
export class History {
  /** Newest first. */
  readonly sessions: Session[];
  /** The project of the folder that reins runs in. */
  readonly here: Project;
  readonly warnings: string[];
  readonly #database: Database;
  readonly #refreshed: Refreshed;

  constructor(context: Context, database: Database, refreshed: Refreshed) {
    this.#database = database;
    this.#refreshed = refreshed;
    this.here = projectAt(context.cwd, context.env);
    const { entries, warnings } = forgottenLog(context).read();
    const forgotten = new Set(entries.map(({ session }) => session));
    const all = sessionsOf(refreshed.rows, context, this.here);
    const isForgotten = ({ id, parent }: Session): boolean => forgotten.has(id) || forgotten.has(parent ?? '');
    this.sessions = all.filter((session) => !isForgotten(session));
    this.warnings = warnings;
    if (this.sessions.length < all.length) this.erase(all.filter(isForgotten));
  }

  get lookedIn(): string[] {
    return this.#refreshed.finders.flatMap(({ lookedIn }) => lookedIn);
  }

  get read(): Refreshed['read'] {
    return this.#refreshed.read;
  }

  /** A session's own events in order, without those copied from another. */
  *events(session: Session): Generator<Located<SessionEvent>> {
    for (const { id, file, copied } of session.sources) {
      let index = 0;
      for (const page of loadPages(this.#database, id)) {
        for (const event of page) if (index++ >= copied) yield Object.assign(event, { file });
      }
    }
  }

  /** A digest's items for each session. What the index does not have yet is computed and kept. */
  digested<Item>(digest: Digest<Item>, sessions: Session[]): Map<Session, Located<Item>[]> {
    const database = this.#database;
    const ids = sessions.flatMap(({ sources }) => sources.map(({ id }) => id));
    const query = `SELECT json_group_object(source, json(value)) AS digests FROM digest
      WHERE name = ? AND source IN (SELECT value FROM json_each(?))`;
    const stored = parseStored<Record<number, (Item & { at: number })[]>>(
      database.prepare(query).get(digest.name, JSON.stringify(ids))?.digests,
    );
    const missing = ids.filter((id) => !stored[id]);
    if (missing.length) {
      const insert = database.prepare('INSERT INTO digest (source, name, value) VALUES (?, ?, ?)');
      transaction(database, () => {
        for (const id of missing) {
          const digester = digest.start();
          for (const page of loadPages(database, id)) for (const event of page) digester.push(event);
          stored[id] = digester.finish();
          insert.run(id, digest.name, JSON.stringify(stored[id]));
        }
      });
    }
    const itemsOf = ({ sources }: Session): Located<Item>[] =>
      sources.flatMap(({ id, file, copied }) =>
        (stored[id] ?? []).flatMap((item) => (item.at < copied ? [] : { ...item, file })),
      );
    return new Map(sessions.map((session) => [session, itemsOf(session)]));
  }

  /** What was not read of these sessions, and of the files that gave no session and so could be anyone's. */
  skipped(sessions: Session[]): Skipped[] {
    const { rows, finders } = this.#refreshed;
    const chosen = new Set(sessions.flatMap(({ sources }) => sources));
    const inFiles = rows.flatMap((row) => {
      const { file, summary } = row;
      if (!summary?.skips.length || (summary.events > 0 && !chosen.has(row))) return [];
      return summary.skips.map((skip): Skipped => ({ file, line: skip.lines[0] ?? null, ...skip }));
    });
    const unreadable = finders.flatMap((finder) => finder.unreadable);
    return [
      ...inFiles,
      ...unreadable.map(
        ({ file, detail }): Skipped => ({ file, line: null, reason: 'unreadable', detail, count: 1, lines: [] }),
      ),
    ];
  }

  /** Overwrites what the index holds of these sessions' text. */
  erase(sessions: Session[]): void {
    this.#database.exec('PRAGMA secure_delete = ON');
    eraseContent(
      this.#database,
      sessions.flatMap(({ sources }) => sources.map(({ id }) => id)),
    );
  }
}

type Query<T> = (history: History) => T;

async function queryIndex<T>(
  context: Context,
  path: string,
  query: Query<T>,
  digest?: Digest<unknown>,
  warning?: string,
): Promise<T> {
  const database = openIndex(path);
  try {
    const history = new History(context, database, await refresh(context, database, path, digest));
    if (warning) history.warnings.push(warning);
    return query(history);
  } finally {
    database.close();
  }
}

async function queryOrRebuild<T>(
  context: Context,
  path: string,
  query: Query<T>,
  digest?: Digest<unknown>,
): Promise<T> {
  try {
    return await queryIndex(context, path, query, digest);
  } catch (error) {
    if (!(error instanceof DamagedIndex || isDamaged(error))) throw error;
    removeIndex(path);
    return queryIndex(context, path, query, digest, 'The history index was damaged, and has been rebuilt.');
  }
}

/**
 * Brings the index up to date and runs `query` on it, alone: other runs wait their turn.
 * If the index turns out to be damaged or unwritable, `query` runs again, so it must do nothing but read.
 * Naming the `digest` that `query` will ask for lets it be computed during reading.
 */
export async function withHistory<T>(context: Context, query: Query<T>, digest?: Digest<unknown>): Promise<T> {
  const folder = cacheHome(context);
  const onWait = (): void => context.progress('Waiting for another reins to finish reading history');
  try {
    const locked = (): Promise<T> => queryOrRebuild(context, join(folder, 'history.db'), query, digest);
    return await withLock(join(folder, 'history.lock'), locked, { waitMs: LOCK_WAIT_MS, onWait });
  } catch (error) {
    if (!isUnwritable(error) && !isSystemError(error)) throw error;
    const warning = `The history index in ${folder} cannot be written (${messageOf(error).split(', ')[0]}), so every run reads everything.`;
    return queryIndex(context, '', query, digest, warning);
  }
}
