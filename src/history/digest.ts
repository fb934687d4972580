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

/** The name under which a source's `Clues` are kept among its digests, so that forgetting it erases them too. */
export const CLUES = 'clues';
