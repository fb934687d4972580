/** What the history index keeps of each session for memory. */

import type { Cause } from './detect/causes.ts';

export const DIGEST_NAME = 'memory';

/** A lasting instruction, in the person's words. */
export interface Statement {
  at: number;
  line: number;
  time: number;
  instruction: string;
  quote: string;
  /** It may have been meant for the moment, so it counts only if it is said in another session too. */
  tentative: boolean;
}

export interface Stumble {
  at: number;
  line: number;
  time: number;
  /** See `failureKey`. */
  key: string;
  cause: Cause;
  /** The program and its subcommands. */
  head: string;
  command: string;
  error: string;
  /** The part of the command that, by the error, can never work. */
  doomed?: string;
  /** What worked afterwards, as Markdown. */
  remedy?: string;
  /** The job went through later, with no fix that could be passed on. */
  cleared?: true;
}

/** A failure, or the head of a command that a hook or a permission rule refused. */
export type Mishap = Stumble | { at: number; blocked: string };

export const isStumble = <T extends Mishap>(mishap: T): mishap is T & Stumble => 'key' in mishap;
