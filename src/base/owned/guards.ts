import type { Owned } from './row.ts';

export const GUARD_ROWS: Owned[] = [];
