import type { Context } from '../base/context.ts';
import { requireCommit, statusOf, type TreeStatus } from '../base/git-status.ts';
import type { Repository } from '../base/repository.ts';
import type { TaskConfig } from '../base/task-config.ts';
import type { Trunk } from '../base/trunk.ts';
import { type Attempt, approvalsOn, type Proved, prove, requireClean } from '../gate/index.ts';
import { type Identity, valuesFor } from '../worktree/index.ts';
import { reproducer } from './situation.ts';

interface Subject {
  context: Context;
  worktree: Repository;
  identity: Identity | null;
  config: TaskConfig;
  trunk: Trunk;
  mode: Attempt['mode'];
  status?: TreeStatus;
}

/** The gate, with what the other features ask of a commit. Both done and accept prove through here. */
export function proveCheckout(subject: Subject, overrides: Partial<Attempt> = {}): Promise<Proved> {
  const { context, worktree, config, trunk, mode, status = statusOf(worktree) } = subject;
  const commit = requireCommit(status);
  requireClean(status);
  const values = valuesFor(subject);
  return prove(context, {
    repository: worktree,
    commit,
    branch: status.branch,
    trunk,
    config,
    mode,
    values,
    approvals: approvalsOn(worktree, status.branch),
    requirements: [async () => (await import('./agent-files.ts')).requireFreshAgentFiles(context, worktree)],
    reproduce: reproducer(worktree.root, values),
    ...overrides,
  });
}
