import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { Context } from '../base/context.ts';
import { MIB } from '../base/files.ts';
import { packageFile } from '../base/package.ts';
import { type Database, transaction } from '../base/sqlite.ts';
import type { Source } from '../clients/client.ts';
import { Finder } from '../clients/finder.ts';
import { CLIENTS } from '../clients/registry.ts';
import { linkCopies } from './copies.ts';
import type { Digest } from './digest.ts';
import type { Job, Shift } from './reading.ts';
import { eraseContent, loadSources, type SourceRow } from './store.ts';

/** A thread takes about as long to start as this much takes to read. */
const BYTES_PER_THREAD = 24 * MIB;
/** Each costs about 60 MiB. */
const MAX_THREADS = 3;

export interface Refreshed {
  rows: SourceRow[];
  finders: Finder[];
  /** What this run had to read. */
  read: { sources: number; bytes: number };
}

const keyOf = ({ file, member }: Pick<Source, 'file' | 'member'>): string => (member ? `${file}\0${member}` : file);

/** Drops what is gone or has changed, and gives each source that needs reading an empty row. */
function plan(database: Database, stale: SourceRow[], changed: Source[]): Job[] {
  const insert = database.prepare('INSERT INTO source (client, file, member) VALUES (?, ?, ?)');
  const ids = stale.map(({ id }) => id);
  let jobs: Job[] = [];
  transaction(database, () => {
    eraseContent(database, ids);
    database.prepare('DELETE FROM source WHERE id IN (SELECT value FROM json_each(?))').run(JSON.stringify(ids));
    jobs = changed.map((source) => ({
      ...source,
      row: Number(insert.run(source.client, source.file, source.member).lastInsertRowid),
    }));
  });
  return jobs.sort((a, b) => b.bytes - a.bytes);
}

async function readAll(
  context: Context,
  database: Database,
  shift: Shift,
  bytes: number,
  digest?: Digest<unknown>,
): Promise<void> {
  const { path, jobs } = shift;
  const threads = path
    ? Math.min(availableParallelism(), MAX_THREADS, jobs.length, Math.ceil(bytes / BYTES_PER_THREAD))
    : 1;
  const { Worker } = await import('node:worker_threads');
  const script = packageFile(`dist/${digest?.worker ?? 'history-worker.js'}`);
  const helpers = Array.from({ length: Math.max(0, threads - 1) }, () =>
    once(new Worker(script, { workerData: shift }), 'exit'),
  );
  const report = (index: number): void => context.progress(`Reading history: ${index + 1} of ${jobs.length}`);
  const own = import('./reading.ts').then(({ work }) => work(database, shift, digest, report));
  // Every thread must have let go of the index before a failure is passed on.
  const outcomes = await Promise.allSettled([own, ...helpers]);
  context.progress('');
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

/** Brings the index up to date with the clients' stores. */
export async function refresh(
  context: Context,
  database: Database,
  path: string,
  digest?: Digest<unknown>,
): Promise<Refreshed> {
  const finders = Object.values(CLIENTS).map((client) => {
    const finder = new Finder(client.name);
    client.find(context, finder);
    return finder;
  });
  const unread = new Map(finders.flatMap(({ sources }) => sources).map((source) => [keyOf(source), source]));
  let rows = loadSources(database);
  const stale = rows.filter((row) => !(unread.get(keyOf(row))?.stamp === row.stamp && unread.delete(keyOf(row))));
  const changed = [...unread.values()];
  const bytes = changed.reduce((sum, source) => sum + source.bytes, 0);

  if (stale.length || changed.length) {
    const jobs = plan(database, stale, changed);
    await readAll(context, database, { path, jobs, next: new Int32Array(new SharedArrayBuffer(4)) }, bytes, digest);
    rows = loadSources(database);
  }
  linkCopies(database, rows);
  return { rows, finders, read: { sources: changed.length, bytes } };
}
