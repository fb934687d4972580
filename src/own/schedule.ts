import { compareText, type Mark } from './ledger.ts';
import { DAY_MS } from './timestamps.ts';

// People read their agent's tool output, and would perform for a schedule that they could see.
// So nothing leaves this file but the keys that `Picker` chooses, in an order that says nothing.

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

export function standingOf(events: Mark[], now: number): Standing {
  let k = 0;
  let last: number | null = null;
  let firstPass: string | undefined;
  let owned = false;
  let setBack = false;
  for (const event of events) {
    const { time } = event;
    if (last !== null && time < last)
      return standingOf(
        events.toSorted((a, b) => a.time - b.time),
        now,
      );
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

/** The few concepts that a slot wants most, best first: enough to leave one whatever the other slots take. */
class Shortlist {
  readonly leaders: { key: string; claim: number }[] = [];

  offer(key: string, claim: number): void {
    const { leaders } = this;
    let at = leaders.length;
    for (let ahead = leaders[at - 1]; ahead && (claim > ahead.claim || (claim === ahead.claim && key < ahead.key)); ) {
      ahead = leaders[--at - 1];
    }
    if (at === QUESTIONS) return;
    leaders.splice(at, 0, { key, claim });
    leaders.length = Math.min(leaders.length, QUESTIONS);
  }
}

/** Chooses the concepts to ask about from all that it is offered. */
export class Picker {
  readonly #now: number;
  readonly #priority = new Shortlist();
  readonly #review = new Shortlist();
  readonly #longTail = new Shortlist();

  constructor(now: number) {
    this.#now = now;
  }

  offer(key: string, events: Mark[]): void {
    const { priority, reviewable, last } = standingOf(events, this.#now);
    this.#priority.offer(key, priority);
    if (reviewable) this.#review.offer(key, priority);
    if (last !== null) this.#longTail.offer(key, -last);
  }

  /** Their keys, sorted. */
  picks(): string[] {
    const picks: string[] = [];
    for (const slot of [this.#priority, this.#priority, this.#review, this.#longTail]) {
      const free = [...slot.leaders, ...this.#priority.leaders].find(({ key }) => !picks.includes(key));
      if (free) picks.push(free.key);
    }
    return picks.sort(compareText);
  }
}
