import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import type { MessagePort } from 'node:worker_threads';
import type { Context } from '../base/context.ts';
import { MIB } from '../base/files.ts';
import { packageFile } from '../base/package.ts';
import type { Source } from '../clients/client.ts';
import type { Digest } from './digest.ts';
import type { Shift } from './reading.ts';
import type { Reading } from './store.ts';
import { uncapYoungGeneration } from './tuning.ts';

/** With less than this to read, a thread's start and warm-up cost more than it saves. */
const BYTES_PER_THREAD = 40 * MIB;
/** Each costs about 40 MiB. */
const MAX_THREADS = 3;

interface Helper {
  /** Takes one `Shift`, and gives lists of readings. */
  port: MessagePort;
  /** Settles once it has sent them all. */
  finished: Promise<unknown>;
}

// It is loaded only when a thread is wanted, and without an await, so that a thread can start in mid-search.
const threads = (): typeof import('node:worker_threads') => process.getBuiltinModule('node:worker_threads');

const counter = (start: number): Int32Array => new Int32Array(new SharedArrayBuffer(4)).fill(start);

/** The threads that read transcripts: this one, and as many more as the work is worth. */
export class Crew {
  readonly #context: Context;
  readonly #helpers: Helper[] = [];
  #sources = 0;
  #bytes = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Tells of a source that will have to be read, so that threads can start while the search goes on. */
  expect({ bytes }: Source): void {
    this.#bytes += bytes;
    const working = this.#helpers.length + 1;
    if (++this.#sources <= working || this.#bytes <= working * BYTES_PER_THREAD) return;
    if (working >= Math.min(MAX_THREADS, availableParallelism())) return;
    const { MessageChannel, Worker } = threads();
    const { port1, port2 } = new MessageChannel();
    const worker = new Worker(packageFile('dist/history-worker.js'), { workerData: port2, transferList: [port2] });
    this.#helpers.push({ port: port1, finished: once(worker, 'message') });
  }

  /** Hands each reading to `keep`, in no fixed order. */
  async read(sources: Source[], keep: (reading: Reading) => void): Promise<void> {
    const { progress, digests } = this.#context;
    // The largest go first, so that the threads finish together.
    const shift: Shift = {
      sources: sources.toSorted((a, b) => b.bytes - a.bytes),
      next: counter(0),
      starting: counter(this.#bytes > BYTES_PER_THREAD ? this.#helpers.length + 1 : -1),
    };
    for (const { port } of this.#helpers) port.postMessage(shift);
    const collect = (): void => {
      for (const { port } of this.#helpers) {
        for (let sent = threads().receiveMessageOnPort(port); sent; sent = threads().receiveMessageOnPort(port))
          (sent.message as Reading[]).forEach(keep);
      }
    };
    const own = async (): Promise<void> => {
      const { work } = await import('./reading.ts');
      await work(shift, (await digests()) as Digest[], (readings) => {
        readings.forEach(keep);
        collect();
        progress(`Reading history: ${Math.min(Atomics.load(shift.next, 0), sources.length)} of ${sources.length}`);
      });
    };
    await Promise.all([own(), ...this.#helpers.map(({ finished }) => finished)]);
    if (Atomics.load(shift.starting, 0) === 0) uncapYoungGeneration();
    collect();
    progress('');
  }

  /** Lets go of threads that are still waiting for work. */
  dismiss(): void {
    for (const { port } of this.#helpers) port.close();
  }
}
