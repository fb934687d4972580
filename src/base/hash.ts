import { createHash } from 'node:crypto';

export const sha256 = (text: string): string => createHash('sha256').update(text).digest('hex');

/** A short, stable name for some content. */
export const shortHash = (text: string, digits = 8): string => sha256(text).slice(0, digits);
