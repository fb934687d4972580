import { parseTimestamp } from './timestamps.ts';

export const OUTCOMES = ['pass', 'fail', 'changed', 'authored'] as const;

export interface LedgerEvent {
  debriefId: string;
  timestamp: string;
  /** Empty in a repository with no commit. */
  commit?: string | null;
  outcome: (typeof OUTCOMES)[number];
  question?: string | null;
  /** The question that was last asked about the concept. */
  transformedFrom?: string | null;
}

export interface Concept {
  name: string;
  description: string;
  events: LedgerEvent[];
}

export interface Tombstone {
  name: string;
  mergedInto: string;
  timestamp: string;
}

export type Entry = Concept | Tombstone;

/** By key. An entry keeps whatever other fields its file gave it. */
export type Ledger = Map<string, Entry>;

export type Keyed = [key: string, concept: Concept];

export const isConcept = (entry: Entry): entry is Concept => typeof (entry as Tombstone).mergedInto !== 'string';

export const conceptsOf = (ledger: Ledger): Keyed[] => [...ledger].filter((pair): pair is Keyed => isConcept(pair[1]));

export const isAnswer = ({ outcome }: LedgerEvent): boolean => outcome === 'pass' || outcome === 'fail';

export const timeOf = ({ timestamp }: LedgerEvent): number => parseTimestamp(timestamp);

/** Oldest first. Events of the same moment keep their places. */
export const inOrder = (events: LedgerEvent[]): LedgerEvent[] => events.toSorted((a, b) => timeOf(a) - timeOf(b));

export const questionsOf = ({ events }: Concept): string[] => inOrder(events).flatMap(({ question }) => question || []);

export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

export const byName = ([aKey, a]: Keyed, [bKey, b]: Keyed): number =>
  compareText(a.name.toLowerCase(), b.name.toLowerCase()) || compareText(aKey, bKey);

/** The concept that a key stands for. reins keeps tombstones one hop from it; an imported ledger may hold a chain. */
export function follow(ledger: Ledger, start: string): Keyed | undefined {
  const seen = new Set<string>();
  for (let key: string | undefined = start; key !== undefined && !seen.has(key); ) {
    seen.add(key);
    const entry = ledger.get(key);
    if (!entry) return undefined;
    if (isConcept(entry)) return [key, entry];
    const target: string = entry.mergedInto;
    key = ledger.has(target)
      ? target
      : [...ledger].find(([other, { name }]) => name === target && !seen.has(other))?.[0];
  }
  return undefined;
}

/** A key for a new entry. */
export function freeKey(ledger: Ledger, name: string): string {
  const words = name
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  const base = words?.join('-') ?? 'concept';
  let key = base;
  for (let count = 2; ledger.has(key); count++) key = `${base}-${count}`;
  return key;
}
