import type { Context } from '../base/context.ts';
import type { Operation } from '../base/operation.ts';
import type { Digest } from '../history/digest.ts';

export const loadMemoryDigests = async (): Promise<Digest[]> => [];

export const memoryOperations: Operation[] = [];

/** The text that a session starts with: the private notes that apply here. Empty if there are none. */
export const privateNotesText = async (_context: Context): Promise<string> => '';
