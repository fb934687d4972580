import * as v from 'valibot';
import { choice, flag, yes } from '../../base/inputs.ts';
import { defineOperation, type Operation } from '../../base/operation.ts';
import { commit, dryRun, none, trunk } from './inputs.ts';

export const provingOperations: Operation[] = [
  defineOperation({
    name: 'prepare',
    minor: true,
    summary: 'Run the fixers, generators and quick checks on uncommitted work.',
    details: "It also refreshes the agents' files.",
    input: none,
    examples: ['reins prepare'],
    load: async () => (await import('../commands/quick.ts')).quickForm('prepare'),
  }),
  defineOperation({
    name: 'test',
    minor: true,
    summary: 'Run the test jobs on uncommitted work.',
    input: none,
    examples: ['reins test'],
    load: async () => (await import('../commands/quick.ts')).quickForm('test'),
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
    load: async () => (await import('../commands/done-early.ts')).done(),
  }),
  defineOperation({
    name: 'done approve',
    summary: "Allow this branch to drop or change some of the trunk's checks.",
    details:
      "Until a person does, done runs the trunk's versions too. An approval covers the exact change that it shows.",
    input: v.object({ trunk, dryRun, yes }),
    examples: ['reins done approve --dry-run', 'reins done approve'],
    load: () => import('../commands/approve.ts'),
  }),
  defineOperation({
    name: 'proof show',
    minor: true,
    summary: "Print a commit's Proof, such as for a pull request.",
    input: v.object({ commit, format: v.optional(choice(['text', 'markdown'], 'Default: text.'), 'text') }),
    positionals: ['commit'],
    examples: ['reins proof show', 'reins proof show --format markdown'],
    load: async () => (await import('../commands/proof.ts')).show,
  }),
  defineOperation({
    name: 'proof verify',
    summary: 'Fail unless a commit has a Proof that covers every check.',
    details: 'It runs no job. A Proof is not signed, so this shows what its author says was run.',
    input: v.object({ commit, trunk }),
    positionals: ['commit'],
    examples: ['reins proof verify', 'reins proof verify agent/fix-login --trunk origin/main'],
    load: async () => (await import('../commands/proof.ts')).verify,
  }),
];
