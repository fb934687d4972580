import type { Context } from '../base/context.ts';
import type { Digest } from '../history/digest.ts';

export { memoryOperations } from './operations.ts';

export const loadMemoryDigests = async (): Promise<Digest[]> => [(await import('./detect/digest.ts')).memoryDigest];

/** The text that a session starts with: the private notes that apply here. Empty if there are none. */
export const privateNotesText = async (context: Context): Promise<string> =>
  (await import('../records/note-context.ts')).privateNotesText(context);
