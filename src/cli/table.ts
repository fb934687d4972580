import type { Operation } from '../base/operation.ts';
import { historyOperations } from '../history/operations.ts';
import { forgetOperation, homeworkOperations } from '../homework/index.ts';

/** Every operation, under the heading that `reins --help` shows it. */
export const GROUPS: { title: string; operations: Operation[] }[] = [
  { title: 'What did the agent get wrong?', operations: homeworkOperations },
  { title: 'What happened?', operations: [...historyOperations, forgetOperation] },
];

export const OPERATIONS: Operation[] = GROUPS.flatMap(({ operations }) => operations);
