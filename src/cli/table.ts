import type { Group } from '../base/operation.ts';
import { dreamOperations } from '../dream/index.ts';
import { guardOperations, rulesOperations } from '../guards/index.ts';
import { historyOperations } from '../history/operations.ts';
import { flaggedByHomework, forgetOperation, homeworkOperations } from '../homework/index.ts';
import { memoryOperations } from '../memory/index.ts';
import { ownOperations } from '../own/index.ts';
import { flaggedByPonder, ponderOperations } from '../ponder/index.ts';
import { adoptOperation } from '../projects/operation.ts';
import { taskOperations } from '../tasks/index.ts';
import { demoOperation } from './demo/operation.ts';
import { execute } from './execute.ts';
import { inboxOperations } from './inbox.ts';
import { installationOperations } from './installation.ts';

const NESTED_DISPLAY = { json: false, colour: false, width: 96 };

/** Every operation, under the heading that `reins --help --all` shows it. */
export const GROUPS: Group[] = [
  { title: 'What needs me?', operations: inboxOperations(() => GROUPS) },
  {
    title: 'What did the agent get wrong?',
    operations: [...homeworkOperations, ...historyOperations, forgetOperation, adoptOperation],
  },
  {
    title: 'What should it remember, and obey?',
    operations: [...rulesOperations, ...dreamOperations, ...memoryOperations, ...guardOperations],
  },
  { title: 'Was everything really looked at?', operations: ponderOperations },
  {
    title: 'Do I still understand this code?',
    operations: ownOperations({ homework: flaggedByHomework, ponder: flaggedByPonder }),
  },
  { title: 'Is this change done, and may it land?', operations: taskOperations },
  { title: 'How does it get into my agents?', operations: installationOperations(() => GROUPS) },
  {
    title: 'New here?',
    operations: [demoOperation((args, context) => execute(GROUPS, args, context, NESTED_DISPLAY))],
  },
];
