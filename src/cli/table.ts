import type { Operation } from '../base/operation.ts';
import { historyOperations } from '../history/operations.ts';

/** Every operation, under the heading that `reins --help` shows it. */
export const GROUPS: { title: string; operations: Operation[] }[] = [
  { title: 'History', operations: historyOperations },
];

export const OPERATIONS: Operation[] = GROUPS.flatMap(({ operations }) => operations);
