import { inCommon, inEachCheckout, inEachTask, type Row } from './owned/row.ts';

// Where the gate and the tasks keep their state, and their rows in the ownership registry.

/** git-crypt's folder in a Git directory. */
export const CRYPT_KEYS = 'git-crypt';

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
  grant: 'effort-grant',
  submission: 'submission',
  blocked: 'last-integration',
} as const;

/** In the common directory, and outside `reins/`, which an uninstall removes. */
export const KEPT_FILES = 'reins-kept';

/** In the private records. */
export const CLONE_NAMES = 'clone-names';

export const NOTES_REF = 'refs/notes/reins';
export const EXCEPTIONS_REF = `${NOTES_REF}-exceptions`;
export const RECOVERY_REFS = 'refs/reins/recovery/';
export const REFLOG_REFS = 'refs/reins/reflogs/';
export const LANDING_MARKERS = 'refs/worktree/reins/acceptance-transactions/';
export const FETCH_MARKER = 'reins.proofNotesFetchRemote';

export const TASK_ROWS = {
  repository: inCommon([
    [`${TASK_STATE.proofs}/*`, 'The newest 256 Proofs.', 1],
    [`${TASK_STATE.passes}/*`, 'The newest 512 passes of jobs that declare their inputs.', 1],
    [`${TASK_STATE.resources}/*`, "Each task's resources, with the commands that destroy them.", 1],
    [`${TASK_STATE.parked}/*`, 'The title and brief of each parked task.', 1],
    [`${TASK_STATE.pending}/**`, 'Worktrees that are being made or removed.', 1],
    [`${TASK_STATE.integrations}/**`, 'Integration worktrees, live or interrupted.', 1],
    [`${TASK_STATE.retired}/*`, 'The newest 256 paths of removed worktrees. They count for 90 days.', 1],
    [TASK_STATE.recoveryLock, 'Lets one command change the recovery refs at a time.'],
    [`${TASK_STATE.locks}/*`, 'Empty locks: for landing, grants, notes, the list of worktrees, and each task.'],
  ]),
  worktree: [
    ...inEachCheckout([
      [TASK_STATE.lastProof, 'The commit that was last proved in this checkout.', 1],
      [TASK_STATE.lastRun, 'The last verdict of done in this checkout.', 1],
      [TASK_STATE.gateLock, 'Lets one done run in this checkout at a time.'],
      [TASK_STATE.approval, "The changes to the trunk's checks that a person approved.", 1],
      [TASK_STATE.landing, 'The journal of a landing, until it is finished. It is also the claim on a grant.', 1],
      [TASK_STATE.blocked, 'Why the last merge of this checkout with the trunk did not land.', 1],
      ['shim/**', 'Makes `reins` in a job the program that is running.'],
    ]),
    ...inEachTask([
      [TASK_STATE.task, "A task's id, title, brief, branch and port.", 1],
      [TASK_STATE.ready, 'Says that set-up finished.', 1],
      [TASK_STATE.baseline, 'The ignored paths that set-up made.', 1],
      [TASK_STATE.grant, "The person's grant to land this task unasked.", 1],
      [TASK_STATE.submission, 'The commit that this task put in the queue.', 1],
    ]),
    [
      `worktrees/*/${CRYPT_KEYS}`,
      "In a repository that git-crypt has unlocked: a link to the main checkout's keys.",
    ] as Row,
  ],
  kept: [[`${KEPT_FILES}/**`, 'The ignored files of removed worktrees, until you delete them.']] as Row[],
  private: [
    [`${CLONE_NAMES}/*`, 'Which clone names its resources after a folder name that several share.', 1],
  ] as Row[],
  settings: [
    ['remote.**.fetch', 'One mapping that fetches Proof notes, with proof_notes_mode = "fetch".'],
    [FETCH_MARKER.toLowerCase(), 'The remotes to which reins added that mapping.'],
  ] as Row[],
  lastingRefs: [
    [NOTES_REF, 'Proofs, as notes on their commits.'],
    [EXCEPTIONS_REF, 'Emergency landings, as notes on their commits.'],
    ['refs/reins/remotes/**', 'The Proofs and exceptions that a fetch brought.'],
    [`${RECOVERY_REFS}*`, 'The newest 32 dropped tasks.'],
    [`${REFLOG_REFS}*`, "The commits that only a removed worktree's reflog held, for the newest 32 such worktrees."],
  ] as Row[],
  markers: [[`${LANDING_MARKERS}*`, 'Says that a landing moved the trunk, until it is finished.']] as Row[],
  temporary: [
    ['reins-job-*.log', 'The output of a job or set-up command that is running or has failed.'],
    ['reins-index-*', 'A private Git index, left by a command that was killed.'],
    ['reins-reclaim-*', 'A stand-in for a vanished worktree, left by a command that was killed.'],
  ] as Row[],
};
