import { type Owned, rows } from './row.ts';

export const GUARD_ROWS: Owned[] = rows('data', 'project-owned', null, 'user', [
  ['blocks.jsonl', 'Each time that a guard stopped an agent: which guard, when, and in which session.', 1],
]);
