import type { Owned } from './row.ts';

export const OPERATION_ROWS: Owned[] = [];
