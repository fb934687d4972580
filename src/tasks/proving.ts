import type { Context } from '../base/context.ts';
import type { Repository } from '../base/repository.ts';
import type { TaskConfig } from '../base/task-config.ts';
import type { Trunk } from '../base/trunk.ts';
import { type Attempt, approvalsOn } from '../gate/index.ts';
import { type Identity, valuesFor } from '../worktree/index.ts';
import { reproducer } from './situation.ts';

interface Subject {
  context: Context;
  worktree: Repository;
  identity: Identity | null;
  config: TaskConfig;
  trunk: Trunk;
  mode: Attempt['mode'];
  commit: string;
  branch: string | null;
}

/** The gate's input, with what the other features ask of a commit. Both done and accept prove through here. */
export function attemptOn(subject: Subject): Attempt {
  const { context, worktree, commit, branch, config, trunk, mode } = subject;
  const values = valuesFor(subject);
  return {
    repository: worktree,
    commit,
    branch,
    trunk,
    config,
    mode,
    values,
    approvals: approvalsOn(worktree, branch),
    requirements: [async () => (await import('./agent-files.ts')).requireFreshAgentFiles(context, worktree)],
    reproduce: reproducer(worktree.root, values),
  };
}
