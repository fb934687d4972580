import { isDeepStrictEqual } from 'node:util';
import { brief } from '../base/text.ts';

export const DEEPEST_VALUE = 16;

/** Whether a value comes back from JSON as it went in, and is shallow enough to be written. */
export function isStorable(value: unknown, depth = DEEPEST_VALUE): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((item) => isStorable(item, depth - 1));
}

/** A value as a message may show it: short, quoted and on one line. */
export function shown(value: unknown): string {
  if (typeof value === 'number') return String(value);
  if (!isStorable(value)) return 'a value that is too deep or too large';
  return brief(JSON.stringify(value) ?? 'nothing', 120);
}

/** Equality of stored values, whatever the order of their keys. A missing value equals null. */
export const same = (a: unknown, b: unknown): boolean => isDeepStrictEqual(a ?? null, b ?? null);
