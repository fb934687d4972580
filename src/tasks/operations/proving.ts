import * as v from 'valibot';
import { choice, flag, yes } from '../../base/inputs.ts';
import { defineOperation, type Operation } from '../../base/operation.ts';
import { commit, dryRun, none, trunk, upTo } from './inputs.ts';

const several = (item: v.GenericSchema<string>) =>
  v.optional(v.pipe(v.array(item), v.description(v.getDescription(item) ?? ''), v.metadata(v.getMetadata(item))), []);

const sentence = (description: string) =>
  v.pipe(upTo(500, 'TEXT', description), v.trim(), v.regex(/^\P{Cc}+$/u, 'must be one line of text'));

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
      met: several(upTo(1000, 'NAME', 'Answer a checkpoint: the change satisfies it. May be repeated.')),
      unmet: several(upTo(1000, 'NAME', 'Answer a checkpoint: it does not. Only the person can then land it.')),
      why: several(sentence('The reason for each --unmet, in the same order.')),
      trunk,
    }),
    examples: ['reins done', 'reins done --ci', 'reins done --met migrations'],
    load: () => import('../commands/done.ts'),
  }),
  defineOperation({
    name: 'done approve',
    summary: "Allow this branch to change a check of the trunk's, or to break a guard.",
    details:
      "Until a person does, done runs the trunk's versions too. An approval covers the exact change that it shows, and never a standard or a checkpoint.",
    input: v.object({ trunk, dryRun, yes }),
    examples: ['reins done approve --dry-run', 'reins done approve'],
    load: () => import('../commands/approve.ts'),
  }),
  defineOperation({
    name: 'standards',
    minor: true,
    summary: 'Measure the numbers that may not get worse.',
    details: 'It runs the builds and the [standards] of reins.toml, also on uncommitted work. done measures them too.',
    input: v.object({
      names: several(upTo(1000, 'NAME', 'The standards. Default: all.')),
      pin: flag('Tighten the limits to what was measured, and commit reins.toml.'),
      rerun: flag('Measure again, even if the inputs are unchanged.'),
      dryRun,
    }),
    positionals: ['names'],
    examples: ['reins standards', 'reins standards --pin'],
    load: async () => (await import('../commands/standards.ts')).standards,
  }),
  defineOperation({
    name: 'standards propose',
    minor: true,
    summary: 'Ask the person for a looser limit, where this branch breaches one.',
    details:
      'It commits the measured value as the limit, and only the person can land that. After a later commit, the same command renews it.',
    input: v.object({
      name: upTo(1000, 'NAME', 'The standard.'),
      reason: sentence('Why the change is worth it, in one line.'),
      dryRun,
    }),
    positionals: ['name'],
    examples: ['reins standards propose bundle --reason "The chart library adds 40 kB"'],
    load: async () => (await import('../commands/standards.ts')).propose,
  }),
  defineOperation({
    name: 'checkpoints',
    minor: true,
    summary: 'List the questions that this change must answer, and their answers.',
    details: "They are the trunk's [checkpoints]. It runs no command.",
    input: v.object({ trunk }),
    examples: ['reins checkpoints'],
    load: () => import('../commands/checkpoints.ts'),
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
