import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { prepare, type Shift } from './reading.ts';

const { port, digestModule } = workerData as { port: MessagePort; digestModule: string };
const preparing = prepare(digestModule);

port.once('message', async (shift: Shift) => {
  const work = await preparing;
  await work(shift, (readings) => port.postMessage(readings));
  parentPort?.postMessage('finished');
});
