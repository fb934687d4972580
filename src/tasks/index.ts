import * as v from 'valibot';
import type { Context } from '../base/context.ts';
import type { Diagnosis } from '../base/diagnosis.ts';
import { choice, flag, text, yes } from '../base/inputs.ts';
import { defineOperation, type Operation } from '../base/operation.ts';

const upTo = (most: number, placeholder: string, description: string) =>
  v.pipe(text(placeholder, description), v.maxLength(most, `must be at most ${most} characters`));

const dryRun = flag('Say what would happen, and change nothing.');
const name = v.optional(upTo(1000, 'NAME', 'The task. Default: the one whose worktree this is.'));
const commit = v.optional(upTo(1000, 'COMMIT', 'A commit or a branch. Default: HEAD.'));
const trunk = v.optional(
  upTo(1000, 'BRANCH', "The branch whose checks apply. Default: the trunk; in CI, the pull request's base."),
);
const none = v.object({});

export const taskOperations: Operation[] = [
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
    load: () => import('./commands/start.ts'),
  }),
  defineOperation({
    name: 'status',
    summary: 'Say where this task stands, and what is next.',
    input: none,
    examples: ['reins status'],
    load: () => import('./commands/status.ts'),
  }),
  defineOperation({
    name: 'prepare',
    summary: 'Run the fixers, generators and quick checks on uncommitted work.',
    details: "It also refreshes the agents' files.",
    input: none,
    examples: ['reins prepare'],
    load: async () => (await import('./commands/quick.ts')).quickForm('prepare'),
  }),
  defineOperation({
    name: 'test',
    summary: 'Run the test jobs on uncommitted work.',
    input: none,
    examples: ['reins test'],
    load: async () => (await import('./commands/quick.ts')).quickForm('test'),
  }),
  defineOperation({
    name: 'update',
    summary: 'Merge the trunk in, and regenerate what is generated.',
    details:
      'Any other conflict leaves the branch as it was. It also finishes a merge of the trunk that you began by hand.',
    input: none,
    examples: ['reins update'],
    load: () => import('./commands/update.ts'),
  }),
  defineOperation({
    name: 'done',
    summary: 'Run every check on this commit. A pass is its Proof.',
    details:
      "It runs the [jobs] of reins.toml and the gates of the [scopes] that the branch touches, and the trunk's versions of any that the branch changed. The Proof is reused until something changes.",
    input: v.object({
      rerun: flag('Run everything again, even if this commit has a Proof.'),
      ci: flag('Run everything, and keep no Proof or note.'),
      trunk,
    }),
    examples: ['reins done', 'reins done --ci'],
    load: async () => (await import('./commands/done-early.ts')).done(),
  }),
  defineOperation({
    name: 'done approve',
    summary: "Allow this branch to drop or change some of the trunk's checks.",
    details:
      "Until a person does, done runs the trunk's versions too. An approval covers the exact change that it shows.",
    input: v.object({ trunk, dryRun, yes }),
    examples: ['reins done approve --dry-run', 'reins done approve'],
    load: () => import('./commands/approve.ts'),
  }),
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
    load: () => import('./commands/accept.ts'),
  }),
  defineOperation({
    name: 'proof show',
    summary: "Print a commit's Proof, such as for a pull request.",
    input: v.object({ commit, format: v.optional(choice(['text', 'markdown'], 'Default: text.'), 'text') }),
    positionals: ['commit'],
    examples: ['reins proof show', 'reins proof show --format markdown'],
    load: async () => (await import('./commands/proof.ts')).show,
  }),
  defineOperation({
    name: 'proof verify',
    summary: 'Fail unless a commit has a Proof that covers every check.',
    details: 'It runs no job. A Proof is not signed, so this shows what its author says was run.',
    input: v.object({ commit, trunk }),
    positionals: ['commit'],
    examples: ['reins proof verify', 'reins proof verify agent/fix-login --trunk origin/main'],
    load: async () => (await import('./commands/proof.ts')).verify,
  }),
  defineOperation({
    name: 'worktree list',
    summary: 'List the tasks, and where each stands.',
    input: none,
    examples: ['reins worktree list'],
    load: () => import('./commands/list.ts'),
  }),
  defineOperation({
    name: 'worktree park',
    summary: "Remove a task's worktree and resources, and keep its branch.",
    details: 'Everything must be committed. It asks only if ignored files would be lost that set-up did not make.',
    input: v.object({ name, dryRun, yes }),
    positionals: ['name'],
    examples: ['reins worktree park fix-login'],
    load: () => import('./commands/park.ts'),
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
    load: () => import('./commands/drop.ts'),
  }),
  defineOperation({
    name: 'worktree prune',
    summary: 'Clear away merged tasks, and what vanished or interrupted ones left.',
    details: 'It removes only what reins has a record of making.',
    input: v.object({ contained: flag('Also park the tasks whose commits are all in another task.'), dryRun, yes }),
    examples: ['reins worktree prune --dry-run', 'reins worktree prune'],
    load: () => import('./commands/prune.ts'),
  }),
];

/** For doctor: what is wrong with this repository's tasks. Null where it has neither checks nor tasks. */
export const examineTasks = async (context: Context): Promise<Diagnosis[] | null> =>
  (await import('./examine.ts')).examine(context);
