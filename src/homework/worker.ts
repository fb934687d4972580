import { serveReading } from '../history/reading.ts';

await serveReading();
