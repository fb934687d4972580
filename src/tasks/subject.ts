import type { Context } from '../base/context.ts';
import type { Repository } from '../git/repository.ts';
import type { TaskConfig } from './config.ts';
import type { Attempt, Proof } from './gate/index.ts';
import type { Trunk } from './trunk.ts';
import type { Identity } from './worktree/index.ts';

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
