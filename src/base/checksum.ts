import { closeSync, constants, openSync, readSync } from 'node:fs';
import { isSystemError } from './errors.ts';
import { isMissing } from './files.ts';
import { hasher, PAGE } from './wasm.ts';

/**
 * A number that tells whether a file has changed, in a fraction of the time that Node's crypto module takes to load.
 * It does not resist forgery. It is the XXH64 of each 64 KiB in turn, seeded with the sum so far, and so 0 for a file
 * that is empty or missing. Null if it cannot be worked out.
 */
export function checksumOf(path: string): bigint | null {
  const { module, window } = hasher() ?? {};
  if (!module || !window) return null;
  let descriptor: number | undefined;
  try {
    // Without the second flag, a named pipe would wait for a writer.
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    for (let sum = 0n, position = 0; ; ) {
      const count = readSync(descriptor, window, 0, PAGE, position);
      if (count === 0) return BigInt.asUintN(64, sum);
      sum = module.xxh64(count, sum);
      position += count;
    }
  } catch (error) {
    if (isSystemError(error)) return isMissing(error) ? 0n : null;
    throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
