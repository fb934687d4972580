import type { Group } from '../base/operation.ts';
import { historyOperations } from '../history/operations.ts';
import { forgetOperation, homeworkOperations } from '../homework/index.ts';
import { ponderOperations } from '../ponder/index.ts';
import { demoOperation } from './demo/operation.ts';
import { execute } from './execute.ts';

const NESTED_DISPLAY = { json: false, colour: false, width: 96 };

/** Every operation, under the heading that `reins --help` shows it. */
export const GROUPS: Group[] = [
  { title: 'What did the agent get wrong?', operations: homeworkOperations },
  { title: 'Was everything really looked at?', operations: ponderOperations },
  { title: 'What happened?', operations: [...historyOperations, forgetOperation] },
  {
    title: 'New here?',
    operations: [demoOperation((args, context) => execute(GROUPS, args, context, NESTED_DISPLAY))],
  },
];
