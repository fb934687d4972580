import type { Env } from '../../base/context.ts';
import type { Repository } from '../../git/repository.ts';
import type { TaskConfig } from '../config.ts';
import type { Trunk } from '../trunk.ts';
import type { Approval, Proof } from './proof.ts';

/** A commit, set against the trunk. */
export interface Candidate {
  repository: Repository;
  commit: string;
  trunk: Trunk;
  /** The commit's own settings. */
  config: TaskConfig;
}

export interface Attempt extends Candidate {
  branch: string | null;
  /** `rerun` reuses nothing. Nor does `ci`, which also records nothing. */
  mode: 'usual' | 'rerun' | 'ci';
  /** Variables for the jobs. */
  values: Env;
  approvals: Approval[];
  /** New answers to checkpoints. One with a `why` is unmet. */
  answers: { name: string; why: string | null }[];
  /** For a merge, the Proof of what was merged. Its answers and limit proposals carry over as far as they still fit. */
  submitted?: Proof;
  /** What other features require of a commit before any job runs. Each throws its objection. */
  requirements: (() => Promise<void>)[];
  /** Whether what they required of a Proof still holds against a trunk that has moved. */
  stillHolds(proof: Proof): Promise<boolean>;
  /** What the sessions behind the commit show. */
  receipt(): Promise<Proof['receipt']>;
  reproduce(command: string): string;
}
