import { follow, inOrder, isConcept, type Keyed, type Ledger, type LedgerEvent } from './ledger.ts';

function shortenTombstones(ledger: Ledger): void {
  for (const [key, entry] of ledger) {
    if (!isConcept(entry)) entry.mergedInto = follow(ledger, key)?.[0] ?? entry.mergedInto;
  }
}

/** Moves a duplicate's events, each as it is, and leaves a tombstone in its place. */
export function mergeConcepts(ledger: Ledger, [key, duplicate]: Keyed, [into, kept]: Keyed, timestamp: string): void {
  kept.events = inOrder([...kept.events, ...duplicate.events]);
  ledger.set(key, { name: duplicate.name, mergedInto: into, timestamp });
  shortenTombstones(ledger);
}

const identityOf = ({ debriefId, timestamp, outcome, question }: LedgerEvent): string =>
  JSON.stringify([debriefId, timestamp, outcome, question ?? null]);

/** Adds another ledger of the same project. Both may have grown from one import, so a shared event is kept once. */
export function combineLedgers(ledger: Ledger, other: Ledger): void {
  for (const [key, entry] of other) {
    const [, kept] = follow(ledger, key) ?? [];
    if (!isConcept(entry)) {
      if (!ledger.has(key)) ledger.set(key, entry);
    } else if (kept) {
      const known = new Set(kept.events.map(identityOf));
      kept.events = inOrder([...kept.events, ...entry.events.filter((event) => !known.has(identityOf(event)))]);
    } else ledger.set(key, entry);
  }
  shortenTombstones(ledger);
}
