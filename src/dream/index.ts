import * as v from 'valibot';
import { allProjects, choice, flag, text, wholeNumber } from '../base/inputs.ts';
import { defineOperation, type Operation } from '../base/operation.ts';
import { HEADLESS_CLIENTS } from '../clients/names.ts';
import { DEFAULT_MAX_SESSIONS } from '../history/window.ts';

const maxSessions = v.optional(
  wholeNumber('N', `Count prevalence over at most N sessions of each client. Default: ${DEFAULT_MAX_SESSIONS}.`, 1),
  DEFAULT_MAX_SESSIONS,
);

export const dreamOperations: Operation[] = [
  defineOperation({
    name: 'dream',
    summary: 'Propose guards and notes from your written rules, what you keep asking for, and what keeps failing.',
    details:
      'It only files proposals for you to review. No note changes, and what you rejected stays away. At a terminal, it offers to have your agent read your messages too.',
    input: v.object({
      allProjects,
      maxSessions,
      maxProposals: v.optional(wholeNumber('N', 'Stage only the N proposals with the most evidence.', 0)),
      agent: v.optional(
        choice(
          HEADLESS_CLIENTS,
          'Also have this agent read your unread messages and unchecked rules, with no tools, for what code cannot see.',
        ),
      ),
      timeout: v.optional(
        wholeNumber('SECONDS', 'How long each call of the agent may take. Default: 300.', 1, 86_400),
        300,
      ),
      maxPages: v.optional(
        wholeNumber('N', 'Give the agent at most N pages, and leave the rest for another run. Default: 20.', 1),
        20,
      ),
    }),
    examples: ['reins dream', 'reins dream --all-projects --max-proposals 10', 'reins dream --agent claude'],
    load: () => import('./dream.ts'),
  }),
  defineOperation({
    name: 'dream read',
    summary: 'Hand an agent the next batch of your unread messages, the likeliest to hold a lesson first.',
    input: v.object({ allProjects, guide: flag('Also say how to answer, and what has been proposed already.') }),
    examples: ['reins dream read --guide'],
    load: () => import('./read.ts'),
  }),
  defineOperation({
    name: 'dream add',
    summary: "Take back an agent's claims and findings, and check each quote at its line.",
    details:
      'The input is {"claims": [{"text", "evidence": [{"session", "line", "quote"}]}]}, and a claim may carry a "guard". Beside "claims" may be "findings", as for "homework add" and each with its "session". Every claim must quote your own words, and the reply says what became of each. If any quote is false, nothing is added.',
    input: v.object({
      file: v.optional(text('FILE', 'A JSON file. Default: standard input.')),
      answer: v.optional(text('JSON', 'The answer itself, in place of a file.')),
      batch: v.optional(text('ID', 'The batch that this answers. Its messages are not handed out again.')),
      allProjects,
      maxSessions,
    }),
    positionals: ['file'],
    examples: ['reins dream add --batch 5c1e90aa claims.json'],
    load: () => import('./add.ts'),
  }),
];
