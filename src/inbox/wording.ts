import type { AuditSummary } from '../ponder/index.ts';
import type { Rule } from '../rules/rule.ts';
import type { FailingNote } from './notes.ts';
import type { Waiting } from './proposals.ts';
import type { DeskTask } from './tasks.ts';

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
