import { compareText, inOrder, type LedgerEvent, timeOf } from './ledger.ts';
import { DAY_MS } from './timestamps.ts';

// People read their agent's tool output, and would perform for a schedule that they could see.
// So nothing leaves this file but the keys that `pickConcepts` chooses, in an order that says nothing.

export const QUESTIONS = 4;
const LONGEST_INTERVAL_DAYS = 60;

interface Standing {
  intervalDays: number;
  /** The time of the last event; null if there is none. */
  last: number | null;
  priority: number;
  owned: boolean;
  /** One more pass would make it owned, and nothing has gone wrong since the first. */
  reviewable: boolean;
}

/** How many times the interval has doubled from one day, once an event has had its effect. */
function doublingsAfter(doublings: number, { outcome }: LedgerEvent): number {
  if (outcome === 'pass') return doublings + 1;
  if (outcome === 'fail') return Math.max(0, doublings - 1);
  return outcome === 'changed' ? 0 : doublings;
}

export function standingOf(unordered: LedgerEvent[], now: number): Standing {
  const events = inOrder(unordered);
  const intervalDays = Math.min(2 ** events.reduce(doublingsAfter, 0), LONGEST_INTERVAL_DAYS);
  const last = events.map(timeOf).at(-1) ?? null;
  const passes = events.filter(({ outcome }) => outcome === 'pass');
  const debriefsPassed = new Set(passes.map(({ debriefId }) => debriefId)).size;
  const lastResult = events.findLast(({ outcome }) => outcome !== 'authored')?.outcome;
  return {
    intervalDays,
    last,
    priority: last === null ? Infinity : (now - last) / (intervalDays * DAY_MS),
    owned: debriefsPassed > 1,
    reviewable: debriefsPassed === 1 && lastResult === 'pass',
  };
}

/** The keys of the concepts to ask about, sorted. A slot that has no concept of its own kind goes by priority. */
export function pickConcepts(histories: Iterable<[key: string, events: LedgerEvent[]]>, now: number): string[] {
  // Sorting is stable, so this order settles every tie below.
  const concepts = [...histories]
    .map(([key, events]) => ({ key, ...standingOf(events, now) }))
    .sort((a, b) => compareText(a.key, b.key));
  const byPriority = concepts.toSorted((a, b) => (a.priority === b.priority ? 0 : b.priority - a.priority));
  const toReview = byPriority.filter(({ reviewable }) => reviewable);
  const oldestFirst = concepts.filter(({ last }) => last !== null).sort((a, b) => Number(a.last) - Number(b.last));

  const picks: string[] = [];
  const isFree = ({ key }: { key: string }): boolean => !picks.includes(key);
  for (const slot of [byPriority, byPriority, toReview, oldestFirst]) {
    const pick = slot.find(isFree) ?? byPriority.find(isFree);
    if (pick) picks.push(pick.key);
  }
  return picks.sort(compareText);
}
