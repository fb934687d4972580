import type { Context } from '../base/context.ts';
import type { Repository } from '../base/repository.ts';
import type { TaskConfig } from '../base/task-config.ts';
import type { Trunk } from '../base/trunk.ts';
import type { Attempt, Proof } from '../gate/index.ts';
import type { Identity } from '../worktree/index.ts';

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
