import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { isSystemError, messageOf } from '../base/errors.ts';
import { shortHash } from '../base/hash.ts';
import { cacheHome } from '../base/locations.ts';
import { withLock } from '../base/lock.ts';
import { buildId } from '../base/package.ts';
import { type Database, isDamaged, isUnwritable } from '../base/sqlite.ts';
import { identify } from '../git/identity.ts';
import { type Project, projectAt } from '../git/project.ts';
import type { Digested } from './digest.ts';
import type { Located } from './events.ts';
import { type Forgotten, forgottenLog, markForgottenCopies } from './forgotten.ts';
import { placeSources } from './projects.ts';
import { type Refreshed, refresh } from './refresh.ts';
import { type Session, sessionsOf } from './session.ts';
import type { Skipped } from './skipped.ts';
import { DamagedIndex, eraseCopiedItems, eraseDigests, loadDigests, openIndex, removeIndex, stateOf } from './store.ts';

const LOCK_WAIT_MS = 300_000;

/** What the clients' stores held at one look. */
interface Scan {
  refreshed: Refreshed;
  /** The forgotten ones too. */
  sessions: Session[];
  here: Project;
  /** Changes when any process adds or removes a source. */
  state: string;
}

async function scan(context: Context, database: Database, forgotten: Forgotten[]): Promise<Scan> {
  const refreshed = await refresh(context, database);
  eraseCopiedItems(database, markForgottenCopies(forgotten, refreshed.rows));
  const here = projectAt(context.cwd, context.env);
  if (refreshed.rows.length) identify(context, here);
  const sessions = sessionsOf(refreshed.rows, placeSources(context, database, refreshed.rows));
  return { refreshed, sessions, here, state: stateOf(database) };
}

const sharedScans = new WeakMap<Context, { last?: Scan }>();

/** Lets all the queries that `work` makes with this context share one look at the clients' stores. */
export async function withOneScan<T>(context: Context, work: () => Promise<T>): Promise<T> {
  sharedScans.set(context, {});
  try {
    return await work();
  } finally {
    sharedScans.delete(context);
  }
}

/** The indexed history of every client. `digested` works only inside `withHistory`. */
export class History {
  /** Newest first. */
  readonly sessions: Session[];
  /** The project of the folder that reins runs in. */
  readonly here: Project;
  /** The ids of the sessions that the person had reins forget. */
  readonly forgotten: ReadonlySet<string>;
  readonly warnings: string[] = [];
  readonly #database: Database;
  readonly #refreshed: Refreshed;

  constructor(database: Database, { refreshed, sessions: all, here }: Scan, forgotten: Set<string>) {
    this.#database = database;
    this.#refreshed = refreshed;
    this.forgotten = forgotten;
    this.here = here;
    const isForgotten = ({ id, parent }: Session): boolean => forgotten.has(id) || forgotten.has(parent ?? '');
    this.sessions = all.filter((session) => !isForgotten(session));
    if (this.sessions.length < all.length)
      eraseDigests(
        database,
        all.filter(isForgotten).flatMap(({ sources }) => sources),
      );
  }

  get lookedIn(): string[] {
    return this.#refreshed.finders.flatMap(({ lookedIn }) => lookedIn);
  }

  get read(): Refreshed['read'] {
    return this.#refreshed.read;
  }

  /** A digest's items for each session, without those about events that were copied from another. */
  digested<Item extends Digested>(name: string, sessions: Session[]): Map<Session, Located<Item>[]> {
    const stored = loadDigests<Item>(
      this.#database,
      name,
      sessions.flatMap(({ sources }) => sources),
    );
    const itemsOf = ({ sources }: Session): Located<Item>[] => {
      const items: Located<Item>[] = [];
      for (const { id, file, copied } of sources)
        for (const item of stored[id] ?? []) if (item.at >= copied) items.push(Object.assign(item, { file }));
      return items;
    };
    return new Map(sessions.map((session) => [session, itemsOf(session)]));
  }

  /** What was not read of these sessions, and of the files that gave no session and so could be anyone's. */
  skipped(sessions: Session[]): Skipped[] {
    const { rows, finders } = this.#refreshed;
    const chosen = new Set(sessions.flatMap(({ sources }) => sources));
    const inFiles = rows.flatMap((row) => {
      const { file, summary } = row;
      if (!summary.skips.length || (summary.events > 0 && !chosen.has(row))) return [];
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
}

type Query<T> = (history: History) => T;

async function queryIndex<T>(context: Context, path: string, query: Query<T>, warning?: string): Promise<T> {
  const { entries, warnings } = forgottenLog(context).read();
  const forgotten = new Set(entries.map(({ session }) => session));
  // What was erased for a forgotten session has to be read again if the person takes that back.
  const database = openIndex(path, `${buildId()} ${shortHash([...forgotten].join())}`);
  try {
    const shared = sharedScans.get(context) ?? {};
    if (!shared.last || shared.last.state !== stateOf(database)) shared.last = await scan(context, database, entries);
    const history = new History(database, shared.last, forgotten);
    history.warnings.push(...warnings, ...(warning ? [warning] : []));
    return query(history);
  } finally {
    database.close();
  }
}

async function queryOrRebuild<T>(context: Context, path: string, query: Query<T>): Promise<T> {
  try {
    return await queryIndex(context, path, query);
  } catch (error) {
    if (!(error instanceof DamagedIndex || isDamaged(error))) throw error;
    removeIndex(path);
    return queryIndex(context, path, query, 'The history index was damaged, and has been rebuilt.');
  }
}

/**
 * Brings the index up to date and runs `query` on it, alone: other runs wait their turn.
 * If the index turns out to be damaged or unwritable, `query` runs again, so it must do nothing but read.
 */
export async function withHistory<T>(context: Context, query: Query<T>): Promise<T> {
  const folder = cacheHome(context);
  const onWait = (): void => context.progress('Waiting for another reins to finish reading history');
  try {
    const locked = (): Promise<T> => queryOrRebuild(context, join(folder, 'history.db'), query);
    return await withLock(join(folder, 'history.lock'), locked, { waitMs: LOCK_WAIT_MS, onWait });
  } catch (error) {
    if (!isUnwritable(error) && !isSystemError(error)) throw error;
    const warning = `The history index in ${folder} cannot be written (${messageOf(error).split(', ')[0]}), so every run reads everything.`;
    return queryIndex(context, '', query, warning);
  }
}
