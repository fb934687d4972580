import type { AuditSummary } from '../ponder/index.ts';
import type { Rule } from '../rules/rule.ts';
import type { GuardWork, Obstacle } from './guard-work.ts';
import type { Inbox } from './inbox.ts';
import type { FailingNote } from './notes.ts';
import type { Waiting } from './proposals.ts';
import type { DeskTask } from './tasks.ts';
import type { UnguardedRule } from './unproposed.ts';

// The terminal and the page say the same things in the same words. This runs in both, so it imports only types.

/** How far back a mistake is recent. */
export const RECENT_DAYS = 14;

const MINUTE_MS = 60_000;

export const counted = (count: number, noun: string, many = `${noun}s`): string =>
  `${String(count).replace(/\B(?=(?:\d{3})+$)/g, ',')} ${count === 1 ? noun : many}`;

export function ago(time: number, now: number): string {
  const minutes = Math.floor((now - time) / MINUTE_MS);
  if (!(minutes >= 1)) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${counted(Math.floor(minutes / 60), 'hour')} ago`;
  return `${counted(Math.floor(minutes / 24 / 60), 'day')} ago`;
}

export const placeOf = ({ file, line }: { file: string; line: number }): string => `${file}:${line}`;

const EFFECTS = { deny: 'stopped', ask: 'asked you about', warn: 'warned of' };

/** What a guard did with an attempt, as in "it stopped 3". */
export const effectOf = (rule: Rule | undefined): string => EFFECTS[rule?.action ?? 'deny'];

/** What speaks for a proposal, in a few words. Empty if history has nothing to say. */
export function support({ rule, backtest, prevalence: { k, n } }: Waiting): string {
  if (backtest) return `would have ${effectOf(rule)} ${backtest.matches}`;
  return k ? `${k} of ${counted(n, 'session')}` : '';
}

/** Which sessions the inbox covers. Empty if there are none. */
export function coverage({ sessions, days, idleSince }: Inbox, now: number): string {
  if (!sessions?.total) return '';
  if (!idleSince) return `${counted(sessions.recent, 'session')} in the last ${counted(days, 'day')}`;
  const all = sessions.total === 1 ? 'the only one' : `all ${counted(sessions.total, 'older one')}`;
  return `No recent session, so this covers ${all}. The last was ${ago(Date.parse(idleSince), now)}.`;
}

/** The broken ones; or if none was broken, all that could have a guard. */
export function rulesToShow({ rules }: Inbox): { title: string; rules: UnguardedRule[] } {
  const broken = rules.filter(({ breaches }) => breaches);
  return broken.length ? { title: 'Rules broken most', rules: broken } : { title: 'Rules that can be enforced', rules };
}

const TELLING_CHARACTERS = 25;

/** The items of one list begin with its lead-in. A line has room for little more, so their checks tell them apart. */
export function ruleWords(rule: UnguardedRule, all: UnguardedRule[]): string {
  const start = rule.text.slice(0, TELLING_CHARACTERS);
  return all.some((other) => other !== rule && other.text.startsWith(start)) ? rule.description : rule.text;
}

/** An agent could not have known a rule before it was written, so the count says how much of it came after. */
export function breachSpread({ breaches, sessions, sinceWritten }: UnguardedRule): string {
  if (!breaches) return '';
  if (sinceWritten === 0) return 'before you wrote it';
  return sinceWritten === breaches ? `in ${counted(sessions, 'session')}` : `${sinceWritten} since you wrote it`;
}

const DEEDS = { deny: 'stopped', ask: 'asked', warn: 'warned' };

export const workDone = ({ action, times }: GuardWork): string => `${DEEDS[action]} ${times}`;

export const overruling = ({ action, times, overruled }: Obstacle): string =>
  action === 'ask' ? `you said yes to all ${times}` : `you let ${overruled} of ${times} through`;

/** For a week in which the guards were running and had nothing to do. Otherwise empty. */
export const quietWeek = ({ activeGuards, week, guards }: Inbox): string =>
  activeGuards && !week.length && !guards.length
    ? `${counted(activeGuards, 'guard is', 'guards are')} on, and had nothing to stop this week.`
    : '';

export const noteWords = ({ description, body, name }: FailingNote): string =>
  description ? `Guard: ${description}` : body || name;

export const noteTrouble = ({ verdict, after }: FailingNote): string =>
  verdict === 'PERSISTING' ? `${after.k} of ${counted(after.n, 'session')} since` : '';

export const auditProgress = ({ pass, maxPasses, owes, status, tally }: AuditSummary): string =>
  `${owes ? `pass ${pass} of ${maxPasses}, owes ${owes.phase}` : `${status} in pass ${pass}`}${tally.openMust ? `, ${tally.openMust} must` : ''}`;

const STATES: Record<DeskTask['state'], string> = {
  proved: 'ready to land',
  landing: 'its landing was cut short',
  failed: 'its checks failed',
  unproved: 'not proved yet',
  uncommitted: 'has uncommitted work',
  empty: 'no commit yet',
  merged: 'merged',
  parked: 'parked',
  missing: 'its worktree is missing',
  unfinished: 'its set-up did not finish',
};

export function taskStanding({ state, queued, authority, grant, blocked, needsPerson }: DeskTask): string {
  if (blocked) return 'its merge with the trunk failed';
  return [
    STATES[state],
    queued?.position && `number ${queued.position} in the queue`,
    (grant || authority) && 'granted',
    needsPerson.length && 'needs your approval',
  ]
    .filter(Boolean)
    .join(', ');
}

export type Offer = 'accept' | 'grant' | 'revoke' | 'drop';

/** What the person can do with a task as it stands. */
export function offersOn({ state, waiting, grant }: DeskTask): Offer[] {
  if (state === 'landing') return ['accept'];
  const live = !['parked', 'missing', 'unfinished', 'merged'].includes(state);
  const offers: (Offer | false)[] = [waiting && 'accept', grant ? 'revoke' : live && 'grant', 'drop'];
  return offers.filter((offer) => offer !== false);
}
