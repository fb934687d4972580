import { statSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { Address } from '../clients/client.ts';
import type { SessionEvent, SessionHeader } from '../clients/events.ts';
import { Finder } from '../clients/finder.ts';
import { CLIENTS } from '../clients/registry.ts';
import { readSource } from '../history/events.ts';
import type { Occasion } from './occasion.ts';

// A client writes its transcript a little late, so a hook has to wait for what it needs of it.

const POLL_MS = 25;

export interface Transcript {
  header: SessionHeader;
  events: SessionEvent[];
  isReadable: boolean;
  /** The events are only those at the end. */
  isCut: boolean;
}

export function sourceOf({ client, call: { transcript, session }, context }: Occasion): Address | undefined {
  if (transcript) return { client, file: transcript, member: '' };
  const finder = new Finder(client);
  if (session) CLIENTS[client].find(context, finder);
  return finder.sources.find(({ file, member }) => (member ? member === session : file.includes(session)));
}

export async function readTranscript(source: Address, lastBytes = Infinity): Promise<Transcript> {
  const events: SessionEvent[] = [];
  const { recorder } = await readSource(source, (event) => events.push(event), true, lastBytes);
  const { header, skips, isCut } = recorder;
  const isReadable = !skips.some(({ reason }) => reason === 'unreadable');
  return { header, events: isCut ? events.filter(({ line }) => line > 1) : events, isReadable, isCut };
}

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? -1;

const unlessEmpty = (transcript: Transcript): Transcript | null =>
  transcript.events.length || transcript.header.parent || transcript.isCut ? transcript : null;

/**
 * Reads again whenever the file grows, until it `isWhole` or patience runs out. Null if it cannot be read: a run could
 * be in what is missing.
 */
export async function readUntil(
  source: Address,
  { context }: Occasion,
  { patienceMs, lastBytes }: { patienceMs: number; lastBytes: number },
  isWhole: (events: SessionEvent[]) => boolean,
): Promise<Transcript | null> {
  const deadline = context.now() + patienceMs;
  for (;;) {
    const size = sizeOf(source.file);
    const transcript = await readTranscript(source, lastBytes);
    // After a short first turn, the file itself may be still to come.
    if (size >= 0 && !transcript.isReadable) return null;
    // A database is never behind.
    const isCurrent = (): boolean => source.member !== '' || sizeOf(source.file) === size;
    const whole = source.member !== '' || (isWhole(transcript.events) && isCurrent());
    while (!whole && isCurrent() && context.now() < deadline) await pause(POLL_MS);
    if (whole || isCurrent() || context.now() >= deadline + patienceMs) return unlessEmpty(transcript);
  }
}
