import { closeSync, existsSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { MIB } from '../base/files.ts';
import { CONTEXT_MARK } from './session-context.ts';

/** A compaction that lies further back than this at the next prompt is missed. */
const MOST_BYTES = 16 * MIB;

/** Whether the transcript has a compaction after the last context from reins. */
export function lostInCompaction(transcript: string, mark: string): boolean {
  if (!existsSync(transcript) || !statSync(transcript).isFile()) return false;
  const descriptor = openSync(transcript, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const buffer = Buffer.allocUnsafe(Math.min(size, MOST_BYTES));
    const tail = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, size - buffer.length));
    const compacted = tail.lastIndexOf(mark);
    // The summary, on the same line, may quote what it replaces.
    return compacted >= 0 && !tail.includes(CONTEXT_MARK, Math.max(compacted, tail.indexOf('\n', compacted)));
  } finally {
    closeSync(descriptor);
  }
}
