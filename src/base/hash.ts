import { hash } from 'node:crypto';

export const sha256 = (text: string): string => hash('sha256', text);

/** A short, stable name for some content. */
export const shortHash = (text: string, digits = 8): string => sha256(text).slice(0, digits);
