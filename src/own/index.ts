import * as v from 'valibot';
import { choice, flag, text, wholeNumber, yes } from '../base/inputs.ts';
import { defineOperation, type Operation } from '../base/operation.ts';
import { HEADLESS_CLIENTS } from '../clients/names.ts';
import type { Digest } from '../history/digest.ts';
import { LIMITS } from './limits.ts';
import type { Flaggers } from './survey/survey.ts';

export const loadOwnDigests = async (): Promise<Digest[]> => [(await import('../history/edits.ts')).editsDigest];

const words = (placeholder: string, description: string, limit: number) =>
  v.pipe(
    v.string(),
    v.regex(/\S/, 'must not be empty'),
    v.maxLength(limit, `must be at most ${limit} characters`),
    v.description(description),
    v.metadata({ placeholder }),
  );

const concept = text('NAME', "The concept's name, or its key in the ledger.");
const since = v.optional(
  text('WHEN', 'Take the new work from this commit, date or age, such as main, 2026-03-01 or "2 weeks ago".'),
);

const outcome = v.pipe(
  v.picklist(['pass', 'fail'], ({ input }) => {
    if (input === 'changed') return 'must be pass or fail. For code that has changed, run "reins own changed"';
    const gone = /^(?:gone|missing|removed|deleted)$/i.test(String(input));
    return `must be pass or fail${gone ? '. A concept is never recorded as gone: ask the person what became of it' : ''}`;
  }),
  v.description('Whether the answer showed that they understand it.'),
  v.metadata({ placeholder: 'pass|fail' }),
);

export const ownOperations = (flaggers: Flaggers): Operation[] => [
  defineOperation({
    name: 'own',
    summary: 'Answer four questions about your own code, starting with what an agent wrote.',
    details:
      'With --agent, the whole debrief is held in this terminal. The agent that asks also grades, and nothing depends on its grades but what is asked another day. The other "own" commands are the steps that the own skill takes.',
    input: v.object({
      agent: v.optional(choice(HEADLESS_CLIENTS, 'The agent that asks. It gets no tools, only excerpts of your code.')),
      since,
      timeout: v.optional(
        wholeNumber('SECONDS', 'How long each call of the agent may take. Default: 300.', 1, 86_400),
        300,
      ),
    }),
    examples: ['reins own --agent claude', 'reins own --agent codex --since v1.4.0'],
    load: async () => (await import('./commands/own.ts')).implementation(flaggers),
  }),
  defineOperation({
    name: 'own start',
    summary: 'Begin or resume a debrief, and survey the new work.',
    details: 'Files come first if an agent wrote much of them, or if homework or ponder found fault with them.',
    input: v.object({ since }),
    examples: ['reins own start', 'reins own start --since 2026-03-01'],
    load: async () => (await import('./commands/start.ts')).implementation(flaggers),
  }),
  defineOperation({
    name: 'own add',
    summary: 'Add a concept to the ledger, unless it is already there under a like name.',
    input: v.object({
      name: words('NAME', "A few words, in the project's own terms.", LIMITS.name),
      description: words('TEXT', 'One line on what it does, with no paths or line numbers.', LIMITS.description),
      distinct: flag('It is not the concept that it was matched to. Add it anyway.'),
    }),
    examples: ['reins own add --name backoff --description "Failed deliveries wait twice as long each time"'],
    load: () => import('./commands/add.ts'),
  }),
  defineOperation({
    name: 'own sample',
    summary: 'List the concepts of this debrief, with the questions already asked about them.',
    details: 'The first call chooses up to four, and later calls list the same ones.',
    input: v.object({}),
    examples: ['reins own sample'],
    load: () => import('./commands/sample.ts'),
  }),
  defineOperation({
    name: 'own changed',
    summary: "Note that a concept's code has changed in substance.",
    details: 'It is not one of the four questions, and the concept can still be asked about.',
    input: v.object({
      concept,
      description: v.optional(words('TEXT', 'What it does now, in place of its description.', LIMITS.description)),
    }),
    examples: ['reins own changed --concept backoff'],
    load: () => import('./commands/changed.ts'),
  }),
  defineOperation({
    name: 'own record',
    summary: 'Record a question and how it was answered.',
    details: 'It refuses a fifth question, a second on one concept, and one that only rephrases an earlier one.',
    input: v.object({
      concept,
      outcome,
      question: words('TEXT', 'The question, exactly as it was asked.', LIMITS.text),
    }),
    examples: ['reins own record --concept backoff --outcome pass --question "What does a restart do to the wait?"'],
    load: () => import('./commands/record.ts'),
  }),
  defineOperation({
    name: 'own close',
    summary: 'End the debrief with at most one card, one reveal and one proposed merge.',
    input: v.object({
      card: v.optional(text('NAME', 'The most central concept that was failed. Default: the one most others mention.')),
      lesson: v.optional(words('TEXT', 'What the card should teach.', LIMITS.text)),
      reveal: v.optional(words('TEXT', 'The most surprising consequence of something that was passed.', LIMITS.text)),
      merge: v.optional(text('NAME', 'A duplicate to propose merging. Default: one that reins notices, if any.')),
      into: v.optional(text('NAME', 'The concept that the duplicate would join.')),
    }),
    examples: ['reins own close', 'reins own close --card backoff --lesson "The count is kept in memory only."'],
    load: () => import('./commands/close.ts'),
  }),
  defineOperation({
    name: 'own merge',
    summary: 'Merge a duplicate concept into another, once you confirm.',
    details: 'Its record moves unchanged, and its name then stands for the other. A debrief proposes at most one.',
    input: v.object({
      concept: text('NAME', 'The duplicate.'),
      into: text('NAME', 'The concept to keep.'),
      dryRun: flag('Show the two concepts, and change nothing.'),
      yes,
    }),
    examples: ['reins own merge --concept redelivery --into backoff'],
    load: () => import('./commands/merge.ts'),
  }),
  defineOperation({
    name: 'own adopt',
    summary: 'Take over the ledger that this project had before it moved.',
    details: "Its concepts join this project's, and its file is kept under another name.",
    input: v.object({
      from: v.optional(text('OLD', 'The old remote URL, folder or slug. Without it, the other ledgers are listed.')),
      dryRun: flag('Say what would be adopted, and change nothing.'),
    }),
    positionals: ['from'],
    examples: ['reins own adopt', 'reins own adopt git@github.com:acme/shop.git'],
    load: () => import('./commands/adopt.ts'),
  }),
];
