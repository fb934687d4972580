import { MIB } from '../base/files.ts';
import { tailOf } from './tail.ts';

/** Opens what a hook delivers, so that a transcript shows whether it has arrived. */
export const CONTEXT_MARK = '[reins:context]';

/** A compaction that lies further back than this at the next prompt is missed. */
const MOST_BYTES = 16 * MIB;

/** Whether the transcript has a compaction after the last context from reins. */
export function lostInCompaction(transcript: string, mark: string): boolean {
  const tail = tailOf(transcript, MOST_BYTES);
  const compacted = tail.lastIndexOf(mark);
  // The summary, on the same line, may quote what it replaces.
  return compacted >= 0 && !tail.includes(CONTEXT_MARK, Math.max(compacted, tail.indexOf('\n', compacted)));
}
