import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Digest } from './digest.ts';
import { type ReadJob, work } from './reading.ts';

/** The other end of a `ReaderPool`'s thread. */
export function serve(digests: Promise<Digest[]>): void {
  const port = workerData as MessagePort;
  port.once('message', async (job: ReadJob) => {
    await work(job, await digests, (readings) => port.postMessage(readings));
    parentPort?.postMessage('finished');
  });
}
