import type { Context } from '../base/context.ts';
import type { Repository } from '../git/repository.ts';
import type { TaskConfig } from './config.ts';
import type { Attempt } from './gate/attempt.ts';
import type { Proof } from './gate/proof.ts';
import type { Trunk } from './trunk.ts';
import type { Identity } from './worktree/identity.ts';

/** A commit that is to be proved. */
export interface Subject {
  context: Context;
  worktree: Repository;
  identity: Identity | null;
  config: TaskConfig;
  trunk: Trunk;
  mode: Attempt['mode'];
  commit: string;
  branch: string | null;
  /** When the commit is a merge for landing: the Proof of the branch that was merged. */
  submitted?: Proof;
}
