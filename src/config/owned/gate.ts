import { inCommon, inEachCheckout, type Owned, rows } from './row.ts';

/** Under `reins/` in one of Git's administrative directories. */
export const GATE_STATE = {
  // In the common directory.
  measurements: 'standard-measurements',
  // In a working tree's own.
  proposals: 'standard-limit-proposals.json',
  limitJournal: 'standard-limit-proposal-transaction.json',
  limitLock: 'standard-limits.lock',
  questions: 'checkpoint-open-questions',
} as const;

export const GATE_ROWS: Owned[] = [
  ...rows(
    'git',
    'generated',
    null,
    'installation',
    inCommon([[`${GATE_STATE.measurements}/*`, 'The newest 512 measurements of standards, by their inputs.', 1]]),
  ),
  ...rows(
    'git',
    'generated',
    null,
    'worktree',
    inEachCheckout([
      [GATE_STATE.proposals, 'The newest 64 proposals of a looser limit, each bound to a commit.', 1],
      [GATE_STATE.limitJournal, 'The journal of a pinned or proposed limit, until it is committed and recorded.', 1],
      [GATE_STATE.limitLock, 'Lets one command change a limit in this checkout at a time.'],
      [GATE_STATE.questions, 'The checkpoints that done last asked, and the newest 256 answers.', 1],
    ]),
  ),
];
