import type { SessionEvent } from '../clients/events.ts';

/**
 * What a feature wants to know of each session, worked out once and kept in the index until the session changes.
 * It is computed while the transcript is read, on the same thread, so it must depend on the events alone.
 */
export interface Digest<Item> {
  name: string;
  /** The file under dist/ that calls `serveReading` with this digest. */
  worker: string;
  start(): Digester<Item>;
}

export interface Digester<Item> {
  /** Called for each event in order, copies from a parent session included. */
  push(event: SessionEvent): void;
  /** `at` is the index of the event that an item is about. Items about copied events are dropped. */
  finish(): (Item & { at: number })[];
}
