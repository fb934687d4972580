import { workerData } from 'node:worker_threads';
import { isSystemError, messageOf } from '../base/errors.ts';
import { type Database, isBusy, transaction } from '../base/sqlite.ts';
import type { Reader, Source } from '../clients/client.ts';
import type { ClientName } from '../clients/names.ts';
import { Recorder } from '../clients/recorder.ts';
import { CLIENTS } from '../clients/registry.ts';
import type { Digest } from './digest.ts';
import { connect, type Summary } from './store.ts';

export interface Job extends Source {
  /** Its row in the index. */
  row: number;
}

/** Work that several threads share. Each takes the next job until none is left. */
export interface Shift {
  path: string;
  jobs: Job[];
  /** One counter, in shared memory. */
  next: Int32Array;
}

const COMMIT_CHARACTERS = 1_000_000;

type Value = string | number | null;

/** Saves writes up, because threads take turns at the database and each turn has a cost. */
class Writer {
  readonly #database: Database;
  readonly #statements;
  #queue: [statement: 'page' | 'digest' | 'source', values: Value[]][] = [];
  #characters = 0;
  /** Set once a write has failed, to tell that from a fault in a transcript. */
  failure: unknown;

  constructor(database: Database) {
    this.#database = database;
    this.#statements = {
      page: database.prepare('INSERT INTO page (source, events) VALUES (?, ?)'),
      digest: database.prepare('INSERT INTO digest (source, name, value) VALUES (?, ?, ?)'),
      source: database.prepare('UPDATE source SET stamp = ?, summary = ?, marks = ? WHERE id = ?'),
    };
  }

  add(statement: 'page' | 'digest' | 'source', ...values: Value[]): void {
    this.#queue.push([statement, values]);
    for (const value of values) if (typeof value === 'string') this.#characters += value.length;
    if (this.#characters >= COMMIT_CHARACTERS) this.commit();
  }

  commit(): void {
    try {
      transaction(this.#database, () => {
        for (const [statement, values] of this.#queue) this.#statements[statement].run(...values);
      });
    } catch (error) {
      this.failure = error;
      throw error;
    }
    this.#queue = [];
    this.#characters = 0;
  }
}

function readJob(job: Job, read: Reader, writer: Writer, digest: Digest<unknown> | undefined): void {
  const digester = digest?.start();
  const counts = { events: 0, humans: 0, ended: 0 };
  const recorder = new Recorder((page) => {
    for (const event of page) {
      if (event.kind === 'human') counts.humans++;
      if (event.time > counts.ended) counts.ended = event.time;
      digester?.push(event);
    }
    counts.events += page.length;
    writer.add('page', job.row, JSON.stringify(page));
  });

  let stamp: string | null = job.stamp;
  try {
    read(job, recorder);
    if (!recorder.understood && job.bytes > 0 && (recorder.skips.length || !recorder.line))
      recorder.skip('not-understood', 0);
  } catch (error) {
    if (writer.failure) throw error;
    // What was read before the fault is kept. A fault that may pass is tried again on the next run.
    recorder.skip('unreadable', recorder.line && recorder.line + 1, messageOf(error).split(', ')[0]);
    if (isSystemError(error) || isBusy(error)) stamp = null;
  }
  recorder.finish();

  const { header, skips, startedByReins } = recorder;
  const summary: Summary = {
    ...header,
    ...counts,
    ended: counts.ended || header.created || job.modified,
    startedByReins,
    skips,
  };
  const items = digester?.finish();
  if (digest && items) writer.add('digest', job.row, digest.name, JSON.stringify(items));
  writer.add('source', stamp, JSON.stringify(summary), recorder.marks.join('\n'), job.row);
}

export async function work(
  database: Database,
  { jobs, next }: Shift,
  digest?: Digest<unknown>,
  onJob?: (index: number) => void,
): Promise<void> {
  const writer = new Writer(database);
  const readers: Partial<Record<ClientName, Reader>> = {};
  for (;;) {
    const index = Atomics.add(next, 0, 1);
    const job = jobs[index];
    if (!job) break;
    onJob?.(index);
    const read = readers[job.client] ?? (await CLIENTS[job.client].loadReader());
    readers[job.client] = read;
    readJob(job, read, writer, digest);
  }
  writer.commit();
}

/** The whole of a worker thread. */
export async function serveReading(digest?: Digest<unknown>): Promise<void> {
  const shift = workerData as Shift;
  const database = connect(shift.path);
  try {
    await work(database, shift, digest);
  } finally {
    database.close();
  }
}
