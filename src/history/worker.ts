import { parentPort, workerData } from 'node:worker_threads';
import { type Shift, work } from './reading.ts';

parentPort?.postMessage(await work(workerData as Shift));
