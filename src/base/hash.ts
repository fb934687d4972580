import { hasher } from './wasm.ts';

// Node's crypto module hashes several times as fast as wasm/sha256.ts, but takes as long to load as that does over this
// much text. Most commands hash less.
let charactersLeft = 500_000;
const LONGEST_SHORT = 4096;

export function sha256(text: string): string {
  charactersLeft = text.length > LONGEST_SHORT ? 0 : charactersLeft - text.length;
  const own = charactersLeft > 0 ? hasher() : null;
  if (!own) return process.getBuiltinModule('node:crypto').hash('sha256', text);
  own.module.sha256(own.window.write(text));
  return own.window.toString('hex', 0, 32);
}

/** A short, stable name for some content. */
export const shortHash = (text: string, digits = 8): string => sha256(text).slice(0, digits);
