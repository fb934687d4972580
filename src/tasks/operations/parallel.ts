import * as v from 'valibot';
import { flag, wholeNumber } from '../../base/inputs.ts';
import { defineOperation, type Operation } from '../../base/operation.ts';
import { dryRun, upTo } from './inputs.ts';

const words = v.pipe(
  v.array(v.string()),
  v.description('A program and its arguments. No shell reads them.'),
  v.metadata({ placeholder: 'COMMAND…' }),
);

const closing = (how: 'seal' | 'reset', summary: string): Operation =>
  defineOperation({
    name: `patterns ${how}`,
    minor: true,
    summary,
    details: 'It asks in a terminal, and no option confirms it. It refuses while a command that it records is running.',
    input: v.object({ dryRun }),
    examples: [`reins patterns ${how} --dry-run`, `reins patterns ${how}`],
    load: async () => (await import('../commands/close-logbook.ts')).closing(how),
  });

export const parallelOperations: Operation[] = [
  defineOperation({
    name: 'queue',
    minor: true,
    summary: 'Run a command in a test slot, so that it takes turns with the tests of other worktrees.',
    details:
      'It passes on the command\'s streams, signals and exit code. [gate].concurrent_test_runs sets the slots. For the tasks that wait to land, see "reins worktree list".',
    input: v.object({ words }),
    positionals: ['words'],
    passesOn: true,
    examples: ['reins queue -- npm test', "reins queue -- sh -c 'make && make check'"],
    load: () => import('../commands/queue.ts'),
  }),
  defineOperation({
    name: 'await',
    minor: true,
    summary: 'Wait until a task is proved or has landed, or the trunk moves.',
    details: 'When the time is up it exits 124 with a handle. Resuming that also counts what happened in between.',
    input: v.object({
      green: v.optional(upTo(1000, 'NAME', 'Until this task or branch has a current Proof, or has landed.')),
      landed: v.optional(upTo(1000, 'NAME', 'Until this task or branch has landed.')),
      trunkMoved: flag('Until the trunk is at another commit than now.'),
      resume: v.optional(upTo(1000, 'HANDLE', 'Go on with a wait that expired.')),
      timeout: v.optional(
        wholeNumber(
          'SECONDS',
          'How long to wait. 0 looks once. Default: 3300; in an agent 100, or 45 in Cursor.',
          0,
          86_400,
        ),
      ),
    }),
    examples: ['reins await --landed fix-login', 'reins await --trunk-moved --timeout 60'],
    load: () => import('../commands/await.ts'),
  }),
  defineOperation({
    name: 'progress',
    minor: true,
    summary: 'Say how far a long command is, or how it ended.',
    details: 'It covers start, update, prepare, test, done, standards, accept and land, in every worktree, for 7 days.',
    input: v.object({ handle: v.optional(upTo(1000, 'HANDLE', "A run. Default: this checkout's newest.")) }),
    positionals: ['handle'],
    examples: ['reins progress'],
    load: () => import('../commands/progress.ts'),
  }),
  defineOperation({
    name: 'patterns',
    minor: true,
    summary: 'Find flaky and slow jobs, repeated failures and trends in the logbook.',
    details:
      'The logbook holds outcomes and timings, never code or output. Runs in CI and on the setup branch are left out.',
    input: v.object({
      stats: flag("Count landings, green streaks, cycle times and each job's runs instead."),
      days: v.optional(wholeNumber('N', 'How far back to look. Default: 90, or all of an archive.', 1, 100_000)),
      logbookFile: v.optional(upTo(1000, 'NAME', 'Read this sealed archive. "reins patterns" lists them.')),
    }),
    examples: ['reins patterns', 'reins patterns --stats --days 7'],
    load: () => import('../commands/patterns.ts'),
  }),
  closing('seal', 'Move the logbook into an archive, and begin a new one.'),
  closing('reset', 'Delete the logbook. Archives stay.'),
];
