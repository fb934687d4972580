import { type Owned, rows } from './row.ts';

export const HELD_FOLDER = 'held';
export const BREACHES_FOLDER = 'breaches';

export const GUARD_ROWS: Owned[] = [
  ...rows('data', 'project-owned', null, 'user', [
    ['blocks.jsonl', 'Each time that a guard stopped or warned an agent: which guard, when, and in which session.', 1],
    ['breaches.jsonl', 'Where written rules were broken, with redacted quotes that outlive the transcript.', 1],
    ['declined.jsonl', 'The projects in which `reins` no longer offers to guide you to a first guard.', 1],
  ]),
  ...rows('cache', 'generated', null, 'disposable', [
    [`${BREACHES_FOLDER}/*`, "Where a project's written rules were broken, so that no session is replayed twice."],
  ]),
  ...rows('cache', 'generated', null, '24 hours', [
    [`${HELD_FOLDER}/*`, 'Blocked calls for `guard allow`, its passes, and warnings that wait for their call to end.'],
  ]),
];
