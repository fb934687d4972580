import type { MistakeCount } from '../homework/mistake-counts.ts';
import type { Proposal } from '../notes/proposals.ts';
import { describeRule } from '../rules/rule.ts';

const FEWEST_WEEKS = 8;
const MOST_WEEKS = 26;

export interface Week {
  /** Its Monday, at midnight in local time. Milliseconds since 1970. */
  start: number;
  /** The Monday after. */
  end: number;
  /** By client, without subagents. */
  sessions: Record<string, number>;
  mistakes: { category: string; client: string; count: number }[];
}

/** A note or a guard that the person accepted. */
export interface Milestone {
  id: string;
  kind: 'note' | 'guard';
  time: number;
  /** A note's words, or a guard's rule. */
  body: string;
}

export interface Trend {
  /** Oldest first. */
  weeks: Week[];
  /** The last week is the present one. Otherwise no mistake is recent, and it is the week of the latest. */
  current: boolean;
  /** How many mistakes came before the first week. */
  earlier: number;
  accepted: Milestone[];
}

/** By the calendar, since a week with a change of the clocks is not seven times 24 hours. */
function monday(time: number, weeksBack: number): number {
  const date = new Date(time);
  const sinceMonday = (date.getDay() + 6) % 7;
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() - sinceMonday - 7 * weeksBack).getTime();
}

function countMistake(week: Week | undefined, category: string, client: string): void {
  const cell = week?.mistakes.find((one) => one.category === category && one.client === client);
  if (cell) cell.count++;
  else week?.mistakes.push({ category, client, count: 1 });
}

/** Mistakes a week, from the first week with a session, and what was accepted meanwhile. */
export function trendOf(counts: MistakeCount[], proposals: Proposal[], now: number): Trend {
  const moments = counts.flatMap(({ times }) => Object.values(times).flat());
  const latest = moments.reduce((most, time) => Math.max(most, time), 0);
  const current = !latest || latest >= monday(now, MOST_WEEKS - 1);
  const last = current ? now : latest;
  const all = Array.from({ length: MOST_WEEKS }, (_, at): Week => {
    const back = MOST_WEEKS - 1 - at;
    return { start: monday(last, back), end: monday(last, back - 1), sessions: {}, mistakes: [] };
  });
  const until = current ? Infinity : monday(last, -1);
  const weekOf = (time: number): Week | undefined => all.findLast(({ start }) => start <= time && time < until);
  for (const { client, parent, ended, times } of counts) {
    const sessions = weekOf(ended)?.sessions;
    if (sessions && !parent) sessions[client] = (sessions[client] ?? 0) + 1;
    for (const [category, list] of Object.entries(times))
      for (const time of list) countMistake(weekOf(time), category, client);
  }
  const first = all.findIndex(({ sessions, mistakes }) => mistakes.length || Object.keys(sessions).length);
  const weeks = all.slice(Math.min(first < 0 ? MOST_WEEKS : first, MOST_WEEKS - FEWEST_WEEKS));
  const from = weeks[0]?.start ?? 0;
  const accepted = proposals.flatMap(
    ({ id, kind, action, status, body, wording = body, rule, decision }): Milestone | [] => {
      const time = Date.parse(decision?.at ?? '');
      const isShown = status === 'accepted' && action !== 'expire' && time >= from && time < until;
      return isShown
        ? { id, kind: kind === 'guard' ? 'guard' : 'note', time, body: rule ? describeRule(rule) : wording }
        : [];
    },
  );
  const earlier = moments.filter((time) => time < from).length;
  return { weeks, current, earlier, accepted: accepted.sort((a, b) => a.time - b.time) };
}
