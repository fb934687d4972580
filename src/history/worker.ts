import { serveReading } from './reading.ts';

await serveReading();
