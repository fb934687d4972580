import * as v from 'valibot';
import { yes } from '../../base/inputs.ts';
import { defineOperation, type Operation } from '../../base/operation.ts';
import { dryRun, upTo } from './inputs.ts';

export const landingOperations: Operation[] = [
  defineOperation({
    name: 'accept',
    summary: 'Land a proved task on the trunk, once you confirm.',
    details:
      'If the trunk has moved, it proves the merge first. Afterwards it removes the worktree and the branch. Run it again to finish a landing that was cut short.',
    input: v.object({
      name: v.optional(upTo(1000, 'NAME', 'A task or a branch. Default: the one that is checked out here.')),
      dryRun,
      yes,
    }),
    positionals: ['name'],
    examples: ['reins accept', 'reins accept fix-login --dry-run'],
    load: () => import('../commands/accept.ts'),
  }),
];
