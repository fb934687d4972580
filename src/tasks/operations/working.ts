import * as v from 'valibot';
import { flag, yes } from '../../base/inputs.ts';
import { defineOperation, type Operation } from '../../base/operation.ts';
import { dryRun, name, none, upTo } from './inputs.ts';

export const workingOperations: Operation[] = [
  defineOperation({
    name: 'start',
    summary: 'Make a worktree and a branch for one task.',
    details:
      "It copies the inherited env values, gives the task a port, creates its resources and runs the set-up steps. If that fails, it removes what it made. A parked task's name takes that task up again.",
    input: v.object({
      name: upTo(1000, 'NAME', 'A few words. Its letters and digits name the folder and the branch.'),
      title: v.optional(upTo(1000, 'TEXT', 'One line for lists. Default: the name.')),
      brief: v.optional(upTo(20_000, 'TEXT', 'What is to be done. "reins status" shows it.')),
      from: v.optional(upTo(1000, 'COMMIT', 'The branch, tag or commit to start from. Default: the trunk.')),
    }),
    examples: ['reins start --name fix-login', 'reins start --name hotfix --from v2.1.0'],
    load: () => import('../commands/start.ts'),
  }),
  defineOperation({
    name: 'status',
    summary: 'Say where this task stands, and what is next.',
    input: none,
    examples: ['reins status'],
    load: () => import('../commands/status.ts'),
  }),
  defineOperation({
    name: 'update',
    minor: true,
    summary: 'Merge the trunk in, and regenerate what is generated.',
    details:
      'Any other conflict leaves the branch as it was. It also finishes a merge of the trunk that you began by hand.',
    input: none,
    examples: ['reins update'],
    load: () => import('../commands/update.ts'),
  }),
  defineOperation({
    name: 'worktree list',
    minor: true,
    summary: 'List the tasks, and where each stands.',
    input: none,
    examples: ['reins worktree list'],
    load: () => import('../commands/list.ts'),
  }),
  defineOperation({
    name: 'worktree park',
    summary: "Remove a task's worktree and resources, and keep its branch.",
    details: 'Everything must be committed. It asks only if there are ignored files that set-up did not make.',
    input: v.object({ name, dryRun, yes }),
    positionals: ['name'],
    examples: ['reins worktree park fix-login'],
    load: () => import('../commands/park.ts'),
  }),
  defineOperation({
    name: 'worktree drop',
    summary: 'Give a task up: save it in a recovery ref, and remove its worktree and branch.',
    input: v.object({
      name,
      force: flag('Also drop commits that have not landed, and uncommitted work. The recovery ref holds both.'),
      dryRun,
      yes,
    }),
    positionals: ['name'],
    examples: ['reins worktree drop', 'reins worktree drop fix-login --force'],
    load: () => import('../commands/drop.ts'),
  }),
  defineOperation({
    name: 'worktree prune',
    summary: 'Clear away merged tasks, and what vanished or interrupted ones left.',
    details: 'It removes only what reins has a record of making.',
    input: v.object({ contained: flag('Also park the tasks whose commits are all in another task.'), dryRun, yes }),
    examples: ['reins worktree prune --dry-run', 'reins worktree prune'],
    load: () => import('../commands/prune.ts'),
  }),
];
