import type { Context } from './context.ts';

/** A finding that concerns a file of the current project. */
export interface FlaggedFile {
  /** Absolute. */
  path: string;
  title: string;
  /** From 0 for a remark to 1 for the gravest kind. */
  weight: number;
}

export type FlaggedFiles = (context: Context) => Promise<FlaggedFile[]>;
