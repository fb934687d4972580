import { closeSync, existsSync, fstatSync, openSync, readSync, statSync } from 'node:fs';

/** The last bytes of a file. None if it is not one. */
export function tailOf(path: string, most: number): Buffer {
  if (!existsSync(path) || !statSync(path).isFile()) return Buffer.alloc(0);
  const descriptor = openSync(path, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(Math.min(size, most));
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, size - buffer.length));
  } finally {
    closeSync(descriptor);
  }
}
