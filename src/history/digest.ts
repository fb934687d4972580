import { pathToFileURL } from 'node:url';
import type { SessionEvent } from '../clients/events.ts';

/** `at` is the index of the event that an item is about. Items about copied events are dropped. */
export interface Digested {
  at: number;
}

export interface Digester<Item extends Digested = Digested> {
  /** Called for each event in order, copies from a parent session included. */
  push(event: SessionEvent): void;
  finish(): Item[];
}

/**
 * What a feature wants to know of each session, worked out once and kept in the index until the session changes.
 * It is computed while the transcript is read, on the same thread, so it must depend on the events alone.
 */
export interface Digest<Item extends Digested = Digested> {
  name: string;
  start(): Digester<Item>;
}

/** The list comes from above as a module's path, because a function cannot be sent to a worker thread. */
export async function importDigests(module: string): Promise<Digest[]> {
  return ((await import(pathToFileURL(module).href)) as { DIGESTS: Digest[] }).DIGESTS;
}
