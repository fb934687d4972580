import { MIB } from '../base/files.ts';
import type { Source } from '../clients/client.ts';
import type { Digest } from './digest.ts';
import { readSource } from './events.ts';
import type { Reading, Summary } from './store.ts';
import { capYoungGeneration, tuneForRead } from './tuning.ts';

/** Work that several threads share. Each takes the next source until none is left. */
export interface Shift {
  sources: Source[];
  /** These are counters in shared memory. */
  next: Int32Array;
  /** The threads that have yet to finish a source; V8 is tuned when it reaches 0, which in a short read it never does. */
  starting: Int32Array;
}

async function readOne(source: Source, digests: Digest[]): Promise<Reading> {
  const digesters = digests.map((digest) => digest.start());
  let events = 0;
  let humans = 0;
  const { recorder, retry } = await readSource(source, (event) => {
    events++;
    if (event.kind === 'human') humans++;
    for (const digester of digesters) digester.push(event);
  });
  const { header, skips, startedByReins, understood, marks } = recorder;
  const unreadable = skips.some(({ reason }) => reason === 'unreadable');
  if (!understood && !unreadable && source.bytes > 0 && (skips.length || !recorder.line))
    recorder.skip('not-understood', 0);

  const summary: Summary = {
    ...header,
    events,
    humans,
    ended: recorder.latest || header.created || source.modified,
    startedByReins,
    skips,
  };
  return {
    client: source.client,
    file: source.file,
    member: source.member,
    stamp: retry ? null : source.stamp,
    summary: JSON.stringify(summary),
    marks: marks.join('\n'),
    digests: digests.flatMap(({ name }, index): Reading['digests'] => {
      const items = digesters[index]?.finish();
      return items?.length ? [[name, JSON.stringify(items)]] : [];
    }),
  };
}

/** Readings are handed over once they reach either size. */
const BATCH = { sources: 32, bytes: 32 * MIB };

/** One thread's share. */
export async function work(
  { sources, next, starting }: Shift,
  digests: Digest[],
  hand: (readings: Reading[]) => void,
): Promise<void> {
  const readings: Reading[] = [];
  let bytes = 0;
  let started = false;
  for (let source = sources[Atomics.add(next, 0, 1)]; source; source = sources[Atomics.add(next, 0, 1)]) {
    bytes += source.bytes;
    readings.push(await readOne(source, digests));
    // Not before every thread has loaded its code.
    if (!started && Atomics.sub(starting, 0, 1) === 1) tuneForRead();
    started = true;
    if (readings.length < BATCH.sources && bytes < BATCH.bytes) continue;
    if (Atomics.load(starting, 0) === 0) capYoungGeneration();
    hand(readings.splice(0));
    bytes = 0;
  }
  hand(readings);
}
