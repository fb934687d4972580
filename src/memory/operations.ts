import * as v from 'valibot';
import { allProjects, choice, flag, text, yes } from '../base/inputs.ts';
import { defineOperation, type Operation } from '../base/operation.ts';

const words = (placeholder: string, description: string) =>
  v.pipe(v.array(v.string()), v.description(description), v.metadata({ placeholder }));

const id = text('ID', "The proposal's id, or its first few characters.");
const ids = words('ID…', 'The ids of the proposals, or their first few characters.');
const store = v.optional(
  choice(
    ['private', 'project'],
    'Where new notes go: your own store, or reins/memory/ for the team. Default: private.',
  ),
);
const note = text('NOTE', "The note's path, its file name, or a part of that.");
const listing = {
  allProjects,
  expired: flag('Include the notes that have expired.'),
  all: flag('Print every note, uncut.'),
};

const reviewOperations = [
  defineOperation({
    name: 'review',
    summary: 'Accept, edit, reject or skip the waiting proposals, one key each.',
    input: v.object({ allProjects, store }),
    examples: ['reins review', 'reins review --all-projects'],
    load: () => import('./review/walk.ts'),
  }),
  defineOperation({
    name: 'review list',
    summary: 'List the waiting proposals, those with the most evidence first.',
    input: v.object({
      allProjects,
      status: v.optional(
        choice(['pending', 'accepted', 'rejected'], 'Which proposals to list. Default: pending.'),
        'pending',
      ),
      all: flag('Print every proposal, not only the first 30.'),
    }),
    examples: ['reins review list', 'reins review list --status rejected'],
    load: () => import('./review/list.ts'),
  }),
  defineOperation({
    name: 'review show',
    summary: 'Show one proposal with its evidence.',
    input: v.object({ id }),
    positionals: ['id'],
    examples: ['reins review show 7be01c44d2'],
    load: () => import('./review/show.ts'),
  }),
  defineOperation({
    name: 'review accept',
    summary: 'Accept proposals, and write their notes.',
    details: 'If a note has changed since its proposal was made, none of them is accepted.',
    input: v.object({
      id: v.optional(ids, []),
      all: flag('Every proposal that waits here, in place of ids.'),
      guards: flag('With --all: only the guards.'),
      store,
      global: flag('Make the notes apply in every project.'),
      thisProject: flag('Make the notes apply only here, though they were proposed for every project.'),
      body: v.optional(text('TEXT', "Your own wording, in place of the proposal's. For a guard, its reason.")),
      yes,
    }),
    positionals: ['id'],
    examples: ['reins review accept 7be01c44d2 19af', 'reins review accept --all --guards --store project'],
    load: () => import('./review/accept.ts'),
  }),
  defineOperation({
    name: 'review reject',
    summary: 'Reject proposals, so that they are never made again.',
    input: v.object({ id: ids, reason: v.optional(text('TEXT', 'Why, for the record.')), yes }),
    positionals: ['id'],
    examples: ['reins review reject 7be01c44d2 --reason "only true of the old build"'],
    load: () => import('./review/reject.ts'),
  }),
  defineOperation({
    name: 'review undo',
    summary: 'Take back an acceptance or a rejection.',
    details:
      'The proposal waits again, in your wording if you gave one. Its note is put back as it was, unless you have edited it since.',
    input: v.object({ id, yes }),
    positionals: ['id'],
    examples: ['reins review undo 7be01c44d2'],
    load: () => import('./review/undo.ts'),
  }),
];

const noteOperations = [
  defineOperation({
    name: 'memory',
    summary: 'List, search, add to and carry over the notes that agents are given.',
    details: 'Alone, it is "memory list".',
    input: v.object(listing),
    examples: ['reins memory'],
    load: () => import('./notes/list.ts'),
  }),
  defineOperation({
    name: 'memory list',
    summary: 'List the notes that apply here.',
    input: v.object(listing),
    examples: ['reins memory list', 'reins memory list --all-projects --expired'],
    load: () => import('./notes/list.ts'),
  }),
  defineOperation({
    name: 'memory show',
    summary: 'Show one note, and where to edit it.',
    input: v.object({ note }),
    positionals: ['note'],
    examples: ['reins memory show pnpm'],
    load: () => import('./notes/show.ts'),
  }),
  defineOperation({
    name: 'memory search',
    summary: 'Find the notes that have all of some words.',
    input: v.object({ query: words('WORD…', 'What to look for.'), ...listing }),
    positionals: ['query'],
    examples: ['reins memory search commit message'],
    load: () => import('./notes/list.ts'),
  }),
  defineOperation({
    name: 'memory context',
    summary: 'Print the notes as an agent gets them, within 200 lines and 25 KiB.',
    input: v.object({ private: flag('Leave out the shared notes, which instruction files already carry.') }),
    examples: ['reins memory context'],
    load: () => import('./notes/context.ts'),
  }),
  defineOperation({
    name: 'memory propose',
    summary: 'Stage a note of your own wording for review.',
    input: v.object({
      text: text('TEXT', 'What the note should say.'),
      kind: v.optional(choice(['preference', 'failure'], 'What it is about. Default: preference.'), 'preference'),
      global: flag('For every project, not only this one.'),
    }),
    positionals: ['text'],
    examples: ['reins memory propose "Run migrations only through make migrate."'],
    load: () => import('./notes/propose.ts'),
  }),
  defineOperation({
    name: 'memory expire',
    summary: 'Propose that a note be retired.',
    details: 'With --yes, that proposal is accepted at once.',
    input: v.object({ note, reason: v.optional(text('TEXT', 'Why, for the record.')), yes }),
    positionals: ['note'],
    examples: ['reins memory expire pnpm --reason "we moved to bun"'],
    load: () => import('./notes/expire.ts'),
  }),
  defineOperation({
    name: 'memory export',
    summary: 'Write your private notes, proposals and decisions to one file.',
    input: v.object({
      file: text('FILE', 'The JSON file to write.'),
      overwrite: flag('Replace the file if it exists.'),
    }),
    positionals: ['file'],
    examples: ['reins memory export ~/memory.json'],
    load: () => import('./transfer/export.ts'),
  }),
  defineOperation({
    name: 'memory import',
    summary: 'Take in an export, or the store of gotcontext-memory.',
    details: 'Rejections come along. Where the two sides disagree, yours stands and the conflict is reported.',
    input: v.object({
      path: text('PATH', 'An export of reins or gotcontext-memory, or a folder such as ~/.gotcontext.'),
      overwrite: flag('Replace the notes that differ, once you confirm. Their text is kept as a revision.'),
      dryRun: flag('Say what would be imported, and change nothing.'),
      yes,
    }),
    positionals: ['path'],
    examples: ['reins memory import ~/memory.json', 'reins memory import ~/.gotcontext --dry-run'],
    load: () => import('./transfer/import.ts'),
  }),
];

const efficacyOperation = defineOperation({
  name: 'efficacy',
  summary: 'Say whether each failure note and each guard has worked.',
  details: 'Where a failure persists and history shows what works instead, it stages a guard for review.',
  input: v.object({
    allProjects,
    proposeExpiry: v.optional(
      choice(
        ['mechanized', 'environment-changed'],
        'Propose, for this reason, to retire the notes whose failure has stayed away for 15 sessions.',
      ),
    ),
    check: flag('Exit with 1 if a failure persists, its note cannot be read, or a guard was got past.'),
  }),
  examples: ['reins efficacy', 'reins efficacy --all-projects --check'],
  load: () => import('./efficacy/efficacy.ts'),
});

export const memoryOperations: Operation[] = [...reviewOperations, ...noteOperations, efficacyOperation];
