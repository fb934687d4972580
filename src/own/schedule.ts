import { compareText, inOrder, type Keyed, type LedgerEvent, timeOf } from './ledger.ts';
import { DAY_MS } from './timestamps.ts';

// People read their agent's tool output, and would perform for a schedule that they could see.
// So only `pick` is used outside this file, and it gives keys in an order that says nothing.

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

export function standingOf(events: LedgerEvent[], now: number): Standing {
  let k = 0;
  let last: number | null = null;
  let firstPass: string | undefined;
  let owned = false;
  let setBack = false;
  for (const event of events) {
    const time = timeOf(event);
    if (last !== null && time < last) return standingOf(inOrder(events), now);
    last = time;
    if (event.outcome === 'authored') continue;
    setBack = event.outcome !== 'pass';
    if (event.outcome === 'pass') {
      k++;
      firstPass ??= event.debriefId;
      owned ||= event.debriefId !== firstPass;
    } else k = event.outcome === 'fail' ? Math.max(0, k - 1) : 0;
  }
  const intervalDays = Math.min(2 ** k, LONGEST_INTERVAL_DAYS);
  const priority = last === null ? Infinity : (now - last) / (intervalDays * DAY_MS);
  return { intervalDays, last, priority, owned, reviewable: firstPass !== undefined && !owned && !setBack };
}

/** How much a slot wants a concept; null if it cannot take it. */
type Slot = (standing: Standing) => number | null;

const byPriority: Slot = ({ priority }) => priority;
const review: Slot = ({ priority, reviewable }) => (reviewable ? priority : null);
const longTail: Slot = ({ last }) => (last === null ? null : -last);
const SLOTS = [byPriority, byPriority, review, longTail];

function best(standings: Map<string, Standing>, slot: Slot): string | undefined {
  let winner: string | undefined;
  let most = 0;
  standings.forEach((standing, key) => {
    const claim = slot(standing);
    if (claim === null) return;
    if (winner === undefined || claim > most || (claim === most && key < winner)) [winner, most] = [key, claim];
  });
  return winner;
}

/** The keys of the concepts to ask about, sorted. */
export function pick(concepts: Keyed[], now: number): string[] {
  const standings = new Map<string, Standing>();
  for (const [key, { events }] of concepts) standings.set(key, standingOf(events, now));
  const picks = SLOTS.flatMap((slot) => {
    const key = best(standings, slot) ?? best(standings, byPriority);
    if (key === undefined) return [];
    standings.delete(key);
    return [key];
  });
  return picks.sort(compareText);
}
