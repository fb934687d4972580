import type { Attempt } from './gate/attempt.ts';
import { approvalsOn } from './gate/proof.ts';
import { reproducer } from './situation.ts';
import type { Subject } from './subject.ts';
import { valuesFor } from './worktree/provision.ts';

/** The gate's input, with what the other features ask of a commit. Both done and accept prove through here. */
export function attemptOn(subject: Subject): Attempt {
  const { context, worktree, commit, branch, config, trunk, mode, submitted } = subject;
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
    answers: [],
    submitted,
    requirements: [
      async () => (await import('./agent-files.ts')).requireFreshAgentFiles(context, worktree),
      async () => (await import('../map/check.ts')).requireSoundMap(context, worktree),
      async () => (await import('./guard-check.ts')).requireGuardsHeld(subject),
    ],
    stillHolds: async (proof) => (await import('./guard-check.ts')).keepsGuards(subject, proof),
    receipt: async () => (await import('./receipt/receipt.ts')).receiptFor(subject),
    reproduce: reproducer(worktree.root, values),
  };
}
