import type { Context } from '../../base/context.ts';
import type { Fields } from '../../base/json.ts';
import type { Repository } from '../../git/repository.ts';

// How the work of a command reaches its journal and the logbook, without knowing of either.

export interface ObservedJob {
  name: string;
  source: string;
  stage: string;
  run: string[];
}

export type Happening =
  /** These are about to run in this working tree. */
  | { kind: 'planned'; repository: Repository; jobs: ObservedJob[] }
  | { kind: 'started'; job: ObservedJob }
  /** It printed a `REINS_PROGRESS` line. */
  | { kind: 'reported'; job: ObservedJob; report: Fields }
  | { kind: 'ended'; job: ObservedJob; status: string; reason: string; ms: number; log: string | null }
  /** For a test slot. */
  | { kind: 'waited'; ms: number }
  | { kind: 'warned'; warning: string };

export interface Observed extends Context {
  observer?(happening: Happening): Promise<void>;
}

/** It never fails, and does nothing for a command that nobody observes. */
export const tell = async (context: Observed, happening: Happening): Promise<void> => context.observer?.(happening);
