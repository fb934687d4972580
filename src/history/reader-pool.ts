import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { Context } from '../base/context.ts';
import { MIB } from '../base/files.ts';
import { packageFile } from '../base/package.ts';
import type { Source } from '../clients/client.ts';
import type { Digest } from './digest.ts';
import type { ReadJob } from './reading.ts';
import type { Reading } from './store.ts';

/** With less than this to read, a thread's start and warm-up cost more than it saves. */
const BYTES_PER_THREAD = 40 * MIB;
/** Each costs about 40 MiB. */
const MAX_THREADS = 3;
/**
 * Left alone, a thread takes four times this for new objects, and reads little faster. With room for 2 GiB of old ones,
 * V8 lets the heap grow fourfold between collections, and with less only twofold.
 */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 2000 };

interface ReaderThread {
  /** Takes one `ReadJob`, and gives lists of readings. */
  port: MessagePort;
  /** Settles once it has sent them all. */
  finished: Promise<unknown>;
}

/** The threads that read transcripts: this one, and as many more as the work is worth. */
export class ReaderPool {
  readonly #context: Context;
  readonly #threads: ReaderThread[] = [];
  #sources = 0;
  #bytes = 0;

  constructor(context: Context) {
    this.#context = context;
  }

  /** Tells of a source that will have to be read, so that threads can start while the search goes on. */
  expect({ bytes }: Source): void {
    this.#bytes += bytes;
    const working = this.#threads.length + 1;
    if (++this.#sources <= working || this.#bytes <= working * BYTES_PER_THREAD) return;
    if (working >= Math.min(MAX_THREADS, availableParallelism())) return;
    const { port1, port2 } = new MessageChannel();
    const worker = new Worker(packageFile('dist/history-worker.js'), {
      workerData: port2,
      transferList: [port2],
      resourceLimits: THREAD_LIMITS,
    });
    this.#threads.push({ port: port1, finished: once(worker, 'message') });
  }

  /** Hands each reading to `keep`, in no fixed order. */
  async read(sources: Source[], keep: (reading: Reading) => void): Promise<void> {
    const { progress, digests } = this.#context;
    // The largest go first, so that the threads finish together.
    const job: ReadJob = {
      sources: sources.toSorted((a, b) => b.bytes - a.bytes),
      next: new Int32Array(new SharedArrayBuffer(4)),
    };
    for (const { port } of this.#threads) port.postMessage(job);
    const collect = (): void => {
      for (const { port } of this.#threads) {
        for (let sent = receiveMessageOnPort(port); sent; sent = receiveMessageOnPort(port))
          (sent.message as Reading[]).forEach(keep);
      }
    };
    const own = async (): Promise<void> => {
      const { work } = await import('./reading.ts');
      await work(job, (await digests()) as Digest[], (readings) => {
        readings.forEach(keep);
        collect();
        progress(`Reading history: ${Math.min(Atomics.load(job.next, 0), sources.length)} of ${sources.length}`);
      });
    };
    await Promise.all([own(), ...this.#threads.map(({ finished }) => finished)]);
    collect();
    progress('');
  }

  /** Lets go of threads that are still waiting for work. */
  dismiss(): void {
    for (const { port } of this.#threads) port.close();
  }
}
