import type { Stumble } from '../digested.ts';

/** An error of no known kind, or a lock, is worth a note without a fix only if it has never gone away. */
const LASTING_SESSIONS = 3;

/** Whether the next agent gains from hearing of a failure that came up in this many sessions. */
export function isWorthANote(stumbles: Stumble[], sessions: number): boolean {
  const has = (wanted: Stumble['cause']): boolean => stumbles.some(({ cause }) => cause === wanted);
  const cleared = stumbles.filter((stumble) => stumble.cleared).length;
  if (has('network')) return false;
  if (stumbles.some(({ remedy }) => remedy)) return true;
  if (has('slip')) return false;
  if (has('lock') || has('unclear')) return cleared === 0 && sessions >= LASTING_SESSIONS;
  return cleared <= stumbles.length / 2;
}
