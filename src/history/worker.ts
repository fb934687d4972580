import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Digest } from './digest.ts';
import { type Shift, work } from './reading.ts';

/** The other end of a `Crew`'s helper. */
export function serve(digests: Promise<Digest[]>): void {
  const port = workerData as MessagePort;
  port.once('message', async (shift: Shift) => {
    await work(shift, await digests, (readings) => port.postMessage(readings));
    parentPort?.postMessage('finished');
  });
}
