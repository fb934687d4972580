// Where the gate and the tasks keep their state, and their rows in the ownership registry.

/** Under `reins/` in one of Git's administrative directories. */
export const TASK_STATE = {
  // In the common directory.
  proofs: 'completion/records',
  passes: 'completion/passes',
  resources: 'resources',
  parked: 'parked-tasks',
  retired: 'retired-worktree-paths',
  pending: 'pending-worktrees',
  integrations: 'integration-landings',
  recoveryLock: 'drop-recovery.lock',
  locks: 'locks',
  // In a working tree's own.
  lastProof: 'gate-proof',
  lastRun: 'last-gate-run',
  gateLock: 'gate.lock',
  approval: 'check-approval.json',
  task: 'task-metadata.json',
  ready: 'worktree-ready',
  baseline: 'ignored-baseline',
  landing: 'acceptance-transaction.json',
} as const;

export const NOTES_REF = 'refs/notes/reins';
export const RECOVERY_REFS = 'refs/reins/recovery/';
export const LANDING_MARKERS = 'refs/worktree/reins/acceptance-transactions/';
export const FETCH_MARKER = 'reins.proofNotesFetchRemote';
