import { MIB } from '../base/files.ts';
import { CONTEXT_MARK } from './session-context.ts';
import { tailOf } from './tail.ts';

/** A compaction that lies further back than this at the next prompt is missed. */
const MOST_BYTES = 16 * MIB;

/** Whether the transcript has a compaction after the last context from reins. */
export function lostInCompaction(transcript: string, mark: string): boolean {
  const tail = tailOf(transcript, MOST_BYTES);
  const compacted = tail.lastIndexOf(mark);
  // The summary, on the same line, may quote what it replaces.
  return compacted >= 0 && !tail.includes(CONTEXT_MARK, Math.max(compacted, tail.indexOf('\n', compacted)));
}
