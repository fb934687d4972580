import { inCommon, type Owned, rows } from './row.ts';

/** Under `reins/` in Git's common directory. */
export const OPERATION_STATE = {
  slots: 'test-slots',
  continuations: 'continuations',
  journals: 'operations',
  logbook: 'logbook',
  archives: 'logbook-archives',
  recovery: 'logbook-recovery',
  logbookLock: 'logbook-lifecycle.lock',
  key: 'validation-hmac-key',
} as const;

const { slots, continuations, journals, logbook, archives, recovery, logbookLock, key } = OPERATION_STATE;

export const OPERATION_ROWS: Owned[] = rows(
  'git',
  'generated',
  null,
  'installation',
  inCommon([
    [`${slots}/*`, 'Empty locks: one for each command that holds a test slot or waits for one, and one for the line.'],
    [`${continuations}/*`, 'What each handle of `await` waits for: the newest 512, for 7 days.', 1],
    [`${journals}/*`, 'The journals that `progress` reads: the newest 512, for 7 days. A running one has a lock.', 1],
    [`${logbook}/*`, 'The logbook: outcomes and timings, in a file a month, for 24 months.', 1],
    [`${archives}/*`, 'The logbooks that `patterns seal` closed.', 1],
    [`${recovery}/**`, 'A logbook that is being sealed or reset, until that is finished.'],
    [logbookLock, 'Lets one command add to, seal or reset the logbook at a time.'],
    [key, "The key of the logbook's digests, with mode 0600."],
  ]),
);
