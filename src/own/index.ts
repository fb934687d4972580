import type { Operation } from '../base/operation.ts';
import type { Digest } from '../history/digest.ts';
import type { FlaggedFiles } from '../records/flagged.ts';

export const loadOwnDigests = async (): Promise<Digest[]> => [];

export const ownOperations = (_flagged: Record<'homework' | 'ponder', FlaggedFiles>): Operation[] => [];
