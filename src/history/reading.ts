import { MIB } from '../base/files.ts';
import type { Source } from '../clients/client.ts';
import { CLUES, type Digest } from './digest.ts';
import { readSource } from './events.ts';
import type { Reading, Summary } from './store.ts';
import { Suspects } from './templates.ts';

/** Work that several threads share. Each takes the next source until none is left. */
export interface ReadJob {
  sources: Source[];
  /** A counter in shared memory. */
  next: Int32Array;
}

async function readOne(source: Source, digests: Digest[]): Promise<Reading> {
  const digesters = digests.map((digest) => digest.start());
  const suspects = new Suspects();
  /** What was said in turns that the person took back. The calls of those turns did run. */
  const unsaid = new Set<number>();
  let events = 0;
  let humans = 0;
  const { recorder, retry } = await readSource(source, (event) => {
    if (event.rewound && event.kind !== 'tool') unsaid.add(events);
    suspects.push(event, events++);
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
    suspects: suspects.finish(recorder.orchestrated),
  };
  const clues = { at: -1, ...recorder.clues.finish(recorder.branch) };
  const digested = digests.flatMap(({ name }, index): Reading['digests'] => {
    const items = digesters[index]?.finish().filter(({ at }) => !unsaid.has(at));
    return items?.length ? [[name, JSON.stringify(items)]] : [];
  });
  return {
    client: source.client,
    file: source.file,
    member: source.member,
    stamp: retry ? null : source.stamp,
    summary: JSON.stringify(summary),
    marks: marks.join('\n'),
    digests: [[CLUES, JSON.stringify([clues])], ...digested],
  };
}

/** Readings are handed over once they reach either size. */
const BATCH = { sources: 32, bytes: 32 * MIB };

/** One thread's share. */
export async function work(
  { sources, next }: ReadJob,
  digests: Digest[],
  hand: (readings: Reading[]) => void,
): Promise<void> {
  const readings: Reading[] = [];
  let bytes = 0;
  for (let source = sources[Atomics.add(next, 0, 1)]; source; source = sources[Atomics.add(next, 0, 1)]) {
    bytes += source.bytes;
    readings.push(await readOne(source, digests));
    if (readings.length < BATCH.sources && bytes < BATCH.bytes) continue;
    hand(readings.splice(0));
    bytes = 0;
  }
  hand(readings);
}
