import { MIB } from '../base/files.ts';
import type { Source } from '../clients/client.ts';
import type { Digest } from './digest.ts';
import { readSource } from './events.ts';
import type { Reading, Summary } from './store.ts';

/** Work that several threads share. Each takes the next source until none is left. */
export interface Shift {
  sources: Source[];
  /** These are counters in shared memory. */
  next: Int32Array;
  /** The threads that have yet to finish a source; 0 for a read that is too short to tune V8 for. */
  starting: Int32Array;
}

/**
 * A read lasts about a second and keeps every core busy, so V8's background work does not pay for itself: inlining,
 * polishing the bytecode of patterns that run once, and collecting on several threads. V8 12 has no such budget.
 */
const SHORT_RUN_FLAGS = `--no-turbo-inlining --no-regexp-peephole-optimization --no-parallel-scavenge${
  process.versions.v8.startsWith('11.') ? ' --interrupt-budget=800000' : ''
}`;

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
    // Only once every thread has loaded its code, because V8 takes no more stored bytecode after its flags change.
    if (!started && Atomics.sub(starting, 0, 1) === 1)
      process.getBuiltinModule('node:v8').setFlagsFromString(SHORT_RUN_FLAGS);
    started = true;
    if (readings.length < BATCH.sources && bytes < BATCH.bytes) continue;
    hand(readings.splice(0));
    bytes = 0;
  }
  hand(readings);
}
