import type { Owned } from './row.ts';

export const GATE_ROWS: Owned[] = [];
