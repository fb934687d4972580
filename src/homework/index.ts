import * as v from 'valibot';
import type { FlaggedFiles } from '../base/flagged.ts';
import { allProjects, choice, flag, text, wholeNumber, yes } from '../base/inputs.ts';
import { defineOperation } from '../base/operation.ts';
import { HEADLESS_CLIENTS } from '../clients/names.ts';
import type { Digest } from '../history/digest.ts';
import { LANGUAGES, SEVERITIES } from './finding.ts';

export const loadHomeworkDigest = async (): Promise<Digest> => (await import('./digest.ts')).homeworkDigest;

export const loadDismissed = (): Promise<typeof import('./dismissed.ts')> => import('./dismissed.ts');

const session = v.optional(text('ID', 'This session, from any project, in place of the current one.'));
const repo = v.optional(
  text('OWNER/NAME', 'The GitHub repository to file the issue in. Default: "repo" under [homework] in reins.toml.'),
);

export const homeworkOperations = [
  defineOperation({
    name: 'homework',
    summary: 'Show what your agent got wrong, each mistake with its evidence.',
    details:
      "It covers the current session: the calling agent's, or else this project's latest. If any finding is above low, they are saved as the draft of an issue, which is filed only if you name a repository and confirm.",
    input: v.object({
      days: v.optional(
        wholeNumber(
          'N',
          'Cover the sessions that were active in the last N days. 0 is the current session.',
          0,
          100_000,
        ),
      ),
      session,
      allProjects,
      severity: v.optional(choice(SEVERITIES, 'Leave out findings below this severity.')),
      all: flag('Print every finding in full.'),
      lang: v.optional(choice(LANGUAGES, 'The language of the findings and the draft. Default: en.')),
      agent: v.optional(
        choice(HEADLESS_CLIENTS, 'Also have this agent read the sessions, with no tools, for what code cannot see.'),
      ),
      timeout: v.optional(
        wholeNumber('SECONDS', 'How long each call of the agent may take. Default: 300.', 1, 86_400),
        300,
      ),
      maxPages: v.optional(
        wholeNumber('N', 'Refuse to start if the agent would have more than N pages to read. Default: 20.', 1),
        20,
      ),
      propose: flag('Also stage the lesson of each finding as a proposal for "reins review".'),
      repo,
      dryRun: flag('Save the draft and file nothing.'),
      yes,
    }),
    examples: [
      'reins homework',
      'reins homework --days 7 --severity high',
      'reins homework --agent claude',
      'reins homework --days 7 --propose',
      'reins homework --repo acme/agent-feedback',
    ],
    load: () => import('./homework.ts'),
  }),
  defineOperation({
    name: 'homework dismiss',
    summary: 'Mark a finding, or one occurrence of it, as no mistake.',
    details:
      'It leaves reports, the inbox, the trend and unedited drafts. Later repeats in the same project stay away too, unless they are high or critical.',
    input: v.object({
      id: text('ID', "The finding's id, which stands after its title."),
      at: v.optional(text('SESSION:LINE', 'Only the occurrence that has evidence at this place.')),
      undo: flag('Bring it back.'),
      allProjects,
      yes,
    }),
    positionals: ['id'],
    examples: [
      'reins homework dismiss F-3f9a1c2e',
      'reins homework dismiss F-3f9a1c2e --at 4d0830de:120',
      'reins homework dismiss F-3f9a1c2e --undo',
    ],
    load: () => import('./dismiss.ts'),
  }),
  defineOperation({
    name: 'homework dismissed',
    summary: 'List the findings that you have dismissed.',
    input: v.object({ allProjects }),
    examples: ['reins homework dismissed'],
    load: loadDismissed,
  }),
  defineOperation({
    name: 'homework read',
    summary: "Hand an agent the project's rules and the condensed session, a page at a time.",
    input: v.object({ session, page: v.optional(wholeNumber('N', 'The page to print. Default: 1.', 1), 1) }),
    examples: ['reins homework read', 'reins homework read --session 4d0830de --page 2'],
    load: () => import('./reading/read.ts'),
  }),
  defineOperation({
    name: 'homework add',
    summary: "Take back an agent's findings and claims, and check each quote at its line.",
    details:
      'The input is {"findings": [{"category", "severity", "title", "symptom", "cause", "proposal", "rules": [ID], "evidence": [{"line", "quote"}]}]}. Beside "findings" may be "claims", as for "dream add"; the session then counts as read. If any quote is false, nothing is added. A finding with no quote is kept as low-confidence recall.',
    input: v.object({ file: v.optional(text('FILE', 'A JSON file. Default: standard input.')), session }),
    positionals: ['file'],
    examples: ['reins homework add findings.json', 'reins homework add --session 4d0830de < findings.json'],
    load: () => import('./reading/add.ts'),
  }),
  defineOperation({
    name: 'homework submit',
    summary: 'Preview a saved draft and, once you confirm, file it as a GitHub issue.',
    details: 'You may edit the draft first. Its first line is the title.',
    input: v.object({
      draft: text('DRAFT', "The draft's path, or the id at the end of its name."),
      repo,
      dryRun: flag('Show the preview and file nothing.'),
      retry: flag('Try again after an attempt that was cut short, once you have seen that it filed nothing.'),
      yes,
    }),
    positionals: ['draft'],
    examples: ['reins homework submit 3f9a1c2e --repo acme/agent-feedback'],
    load: () => import('./submit.ts'),
  }),
];

export const forgetOperation = defineOperation({
  name: 'forget',
  summary: 'Delete what reins holds of a session or a project, and ignore it from now on.',
  details: "The client's own transcripts are not touched.",
  input: v.object({
    session: v.optional(text('ID', "The session's id, or its first few characters.")),
    project: flag('Forget every session that this project has now.'),
    dryRun: flag('Say what would be forgotten, and change nothing.'),
    yes,
  }),
  positionals: ['session'],
  examples: ['reins forget 4d0830de', 'reins forget --project'],
  load: () => import('./forget.ts'),
});

export const flaggedByHomework: FlaggedFiles = async (context) => (await import('./flagged.ts')).flaggedFiles(context);

/** For the inbox: this project's findings, and their counts by day. It saves no draft. */
export const loadMistakes = (): Promise<typeof import('./overview.ts')> => import('./overview.ts');
