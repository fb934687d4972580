import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { Context } from '../base/context.ts';
import { MIB } from '../base/files.ts';
import { packageFile } from '../base/package.ts';
import type { Database } from '../base/sqlite.ts';
import type { Address, Source } from '../clients/client.ts';
import { Finder } from '../clients/finder.ts';
import { CLIENTS } from '../clients/registry.ts';
import { linkCopies } from './copies.ts';
import type { Shift } from './reading.ts';
import { loadSources, type Reading, replaceSources, type SourceRow } from './store.ts';

/** With less than this to read, a thread's start and warm-up cost more than it saves. */
const BYTES_PER_THREAD = 40 * MIB;
/** Each costs about 50 MiB. */
const MAX_THREADS = 3;

export interface Refreshed {
  rows: SourceRow[];
  finders: Finder[];
  /** What this run had to read. */
  read: { sources: number; bytes: number };
}

const keyOf = ({ file, member }: Address): string => (member ? `${file}\0${member}` : file);

async function inWorker(shift: Shift): Promise<Reading[]> {
  const { Worker } = await import('node:worker_threads');
  const [readings] = await once(new Worker(packageFile('dist/history-worker.js'), { workerData: shift }), 'message');
  return readings;
}

/** The largest go first, so that the threads finish together. */
async function readAll(context: Context, sources: Source[], bytes: number): Promise<Reading[]> {
  const threads = Math.min(availableParallelism(), MAX_THREADS, sources.length, Math.ceil(bytes / BYTES_PER_THREAD));
  const next = new Int32Array(new SharedArrayBuffer(4));
  const shift: Shift = {
    sources: sources.toSorted((a, b) => b.bytes - a.bytes),
    digestModule: context.digestModule,
    next,
  };
  const helpers = Array.from({ length: threads - 1 }, () => inWorker(shift));
  const report = (index: number): void => context.progress(`Reading history: ${index + 1} of ${sources.length}`);
  const readings = await Promise.all([...helpers, import('./reading.ts').then(({ work }) => work(shift, report))]);
  context.progress('');
  return readings.flat();
}

/** Brings the index up to date with the clients' stores. */
export async function refresh(context: Context, database: Database): Promise<Refreshed> {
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
    replaceSources(database, stale, changed.length ? await readAll(context, changed, bytes) : []);
    rows = loadSources(database);
  }
  await linkCopies(database, rows);
  return { rows, finders, read: { sources: changed.length, bytes } };
}
