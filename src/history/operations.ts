import * as v from 'valibot';
import { allProjects, choice, flag, text, wholeNumber } from '../base/inputs.ts';
import { defineOperation } from '../base/operation.ts';
import { CLIENT_NAMES } from '../clients/names.ts';

export const historyOperations = [
  defineOperation({
    name: 'sessions',
    summary: "List your agents' sessions, newest first.",
    input: v.object({
      allProjects,
      days: v.optional(
        wholeNumber('N', 'Only sessions that were active in the last N days. 0 is no limit.', 0, 100_000),
      ),
      client: v.optional(choice(CLIENT_NAMES, 'Only the sessions of one client.')),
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
];
