import * as v from 'valibot';
import { allProjects, choice, flag, text, wholeNumber } from '../base/inputs.ts';
import { defineOperation } from '../base/operation.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import { SEARCHED_KINDS } from './words.ts';

const days = v.optional(
  wholeNumber('N', 'Only sessions that were active in the last N days. 0 is no limit.', 0, 100_000),
);
const client = v.optional(choice(CLIENT_NAMES, 'Only the sessions of one client.'));

export const historyOperations = [
  defineOperation({
    name: 'sessions',
    summary: "List your agents' sessions, newest first.",
    input: v.object({
      allProjects,
      days,
      client,
      all: flag('Print every session, not only the newest 30.'),
    }),
    examples: ['reins sessions', 'reins sessions --all-projects --days 7'],
    load: () => import('./list-sessions.ts'),
  }),
  defineOperation({
    name: 'sessions show',
    summary: 'Show what was said and done in one session.',
    details: 'Secrets are redacted, and events that were copied from a parent session are left out.',
    input: v.object({
      id: text('ID', "The session's id, or its first few characters. ID:LINE starts at that line."),
      from: v.optional(wholeNumber('LINE', 'Start at this line of the transcript.', 1)),
      all: flag('Print every event, uncut.'),
    }),
    positionals: ['id'],
    examples: ['reins sessions show 4d0830de', 'reins sessions show 4d0830de --from 120'],
    load: () => import('./show-session.ts'),
  }),
  defineOperation({
    name: 'sessions search',
    summary: 'Find what was said and run in past sessions, newest first.',
    details:
      'A message or a call matches if it holds every word, even within a longer one. Case and accents do not count. ' +
      "A tool's output is not searched, except for the line that says why a call failed.",
    input: v.object({
      words: v.pipe(
        v.array(v.string()),
        v.description('The words to look for. Those between double quotes must stand together.'),
        v.metadata({ placeholder: 'WORDS' }),
      ),
      kind: v.optional(
        choice(SEARCHED_KINDS, "Only the person's messages, their slash commands, the agent's messages, or its calls."),
      ),
      session: v.optional(text('ID', 'Only this session and its subagents.')),
      allProjects,
      days,
      client,
      limit: v.optional(wholeNumber('N', 'The most matches to give.', 1, 1000), 20),
    }),
    positionals: ['words'],
    examples: [
      'reins sessions search flaky checkout --kind human',
      `reins sessions search '"git push --force"' --all-projects`,
    ],
    load: () => import('./search.ts'),
  }),
  defineOperation({
    name: 'sessions profiles',
    summary: 'List the folders that sessions are read from.',
    details:
      'reins remembers each folder in which it has found sessions, such as one that CLAUDE_CONFIG_DIR named, and ' +
      'reads it from then on whatever the environment.',
    input: v.object({ drop: v.optional(text('FOLDER', 'Stop reading this folder. Nothing in it is deleted.')) }),
    examples: ['reins sessions profiles', 'reins sessions profiles --drop ~/.claude-work'],
    load: () => import('./list-profiles.ts'),
  }),
];
