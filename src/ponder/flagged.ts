import type { FlaggedFiles } from '../records/flagged.ts';

export const flaggedFiles: FlaggedFiles = async () => [];
