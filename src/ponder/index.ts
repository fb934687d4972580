import * as v from 'valibot';
import type { Context } from '../base/context.ts';
import type { FlaggedFile } from '../base/flagged.ts';
import { choice, flag, text, wholeNumber } from '../base/inputs.ts';
import { defineOperation, type Operation, type Suite } from '../base/operation.ts';
import { HEADLESS_CLIENTS } from '../clients/names.ts';
import { DECISIONS, LENSES, REPORT_FORMATS } from './vocabulary.ts';

const suite: Suite = {
  name: 'ponder',
  summary: 'Audit every unit of a subject, pass after pass, until the findings settle.',
  resume: async (args, context, error) => (await import('./next.ts')).resume(args, context, error),
};

const target = {
  session: v.optional(
    text('SLUG', "The audit to act on. Default: this project's latest open one, or else its latest."),
  ),
  project: v.optional(
    text('PATH', "The project's root. Default: the nearest folder with .git, package.json or the like."),
  ),
};

const list = (placeholder: string, description: string) =>
  v.optional(v.pipe(v.array(text(placeholder, description)), v.description(description), v.metadata({ placeholder })));

const files = (what: string) => ({
  file: list('FILE...', `${what}, as JSON or JSON Lines. Several files are read in order.`),
  stdin: flag('Read standard input.'),
});

const sentence = (placeholder: string, description: string) =>
  v.pipe(
    v.string(),
    v.trim(),
    v.nonEmpty('must not be empty'),
    v.maxLength(20_000, 'is longer than the limit of 20000 characters'),
    v.description(description),
    v.metadata({ placeholder }),
  );

const outOfRange = ({ received }: { received: string }): string => `must be between 0 and 1 (got ${received})`;

const lensName = (description: string) =>
  v.optional(v.pipe(choice([...LENSES, 'custom'], description), v.metadata({ placeholder: 'LENS' })));

const operations: Operation[] = [
  defineOperation({
    name: 'ponder start',
    summary: 'Open an audit of a subject.',
    details: 'It prints the project root that every path will be taken from, and earlier audits of a like subject.',
    input: v.object({
      subject: v.optional(sentence('SUBJECT', 'What to audit, in your own words.')),
      lens: lensName(`What to look for: ${LENSES.join(', ')}, or custom.`),
      rubric: v.optional(text('FILE', 'The lens file for --lens custom.')),
      slug: v.optional(text('SLUG', "The audit's name. Default: the subject and the date.")),
      maxPasses: v.optional(wholeNumber('N', 'Advise a budget stop at this pass. Default: 6.', 1, 1000)),
      minPasses: v.optional(wholeNumber('N', 'Advise no stop before this pass. Default: 2.', 1, 1000)),
      strictEvidence: flag('Refuse a finding whose evidence does not check out, rather than mark it unverified.'),
      followUp: v.optional(
        text('SLUG', 'Audit again what has changed since this audit. Its subject and lens are the defaults.'),
      ),
      ...target,
      session: v.optional(text('SLUG', 'The same as --slug.')),
    }),
    positionals: ['subject'],
    examples: [
      'reins ponder start "the UI" --lens ui --strict-evidence',
      'reins ponder start "our error handling" --lens custom --rubric errors.md --slug errors',
      'reins ponder start --follow-up errors',
    ],
    load: () => import('./commands/start.ts'),
  }),
  defineOperation({
    name: 'ponder predict',
    summary: 'Say what this pass will change, before you look.',
    input: v.object({
      churn: v.pipe(
        v.number('must be a number between 0 and 1'),
        v.minValue(0, outOfRange),
        v.maxValue(1, outOfRange),
        v.description("This pass's deltas as a share of the live findings. It is scored from pass 2."),
        v.metadata({ placeholder: '0-1' }),
      ),
      claim: sentence('TEXT', 'One line on what the pass will find.'),
      ...target,
    }),
    examples: ['reins ponder predict --churn 0.3 --claim "Pass 1 never opened the error paths."'],
    load: () => import('./commands/predict.ts'),
  }),
  defineOperation({
    name: 'ponder units',
    summary: 'List every unit to be graded. Pass 1 only.',
    details:
      'The input is {"units": [{"id", "label", "path", "kind", "meta"}]}. Without it, each file in scope becomes a unit. With it, the files in scope are checked against the units.',
    input: v.object({
      ...files('The units'),
      scan: list('DIR', 'The scope is the files in this folder, from the project root, that Git does not ignore.'),
      diff: v.optional(text('REF', 'The scope is the files changed since this Git ref, uncommitted ones included.')),
      strictScope: flag('Refuse the units if they leave out a file in scope.'),
      changed: flag(
        'Take the units that have changed since the audit named by "start --follow-up", those that it left ungraded, and new files.',
      ),
      ...target,
    }),
    rest: 'file',
    examples: [
      'reins ponder units --scan src',
      'reins ponder units --diff main',
      'reins ponder units --file units.json --scan src/routes --strict-scope',
    ],
    load: () => import('./commands/units.ts'),
  }),
  defineOperation({
    name: 'ponder batches',
    summary: 'Split the ungraded units into batches of 8 to 12, for other agents to grade.',
    input: v.object({
      batch: v.optional(wholeNumber('N', 'Print all that the grader of this batch needs, with the rubric.', 1)),
      noRubric: flag('Leave the rubric out of the brief, for a grader that has read it.'),
      ...target,
    }),
    examples: ['reins ponder batches', 'reins ponder batches --batch 3'],
    load: () => import('./commands/batches.ts'),
  }),
  defineOperation({
    name: 'ponder grade',
    summary: 'Record the first findings, and check their evidence. Pass 1 only.',
    details:
      'The input is {"findings": [{"unit", "title", "detail", "dimension", "score", "severity", "confidence", "effort", "evidence": ["path:1-9"], "quote", "recommendation"}]}.',
    input: v.object({ ...files('The findings'), ...target }),
    rest: 'file',
    examples: ['reins ponder grade --file findings.json', 'reins ponder grade --file .ponder/tmp/batch/*.jsonl'],
    load: () => import('./commands/grade.ts'),
  }),
  defineOperation({
    name: 'ponder deliberate',
    summary: 'Record what the Skeptic, Builder, Dreamer and Empath make of the findings.',
    details:
      'The input is {"question", "skeptic": {"argument", "confidence"}, "builder": …, "dreamer": …, "empath": …}.',
    input: v.object({
      ...files('The arguments'),
      skip: flag('Hear nobody in this pass. The report says so.'),
      why: v.optional(sentence('TEXT', 'The reason for --skip.')),
      ...target,
    }),
    rest: 'file',
    examples: ['reins ponder deliberate --file deliberation.json'],
    load: () => import('./commands/deliberate.ts'),
  }),
  defineOperation({
    name: 'ponder delta',
    summary: "Apply this pass's revisions, all of them or none.",
    details:
      'Each has "op", "perspective" and "why". add carries "finding"; edit and change, "target" and "set"; delete, "target"; unit-add, "unit"; unit-edit, "target" and "set"; unit-delete, "target" and perhaps "phantom". Empty input is a quiet pass.',
    input: v.object({ ...files('The deltas'), ...target }),
    rest: 'file',
    examples: ['reins ponder delta --file deltas.jsonl'],
    load: () => import('./commands/delta.ts'),
  }),
  defineOperation({
    name: 'ponder judge',
    summary: 'Measure the pass, and advise whether to go on.',
    input: v.object(target),
    examples: ['reins ponder judge'],
    load: () => import('./commands/judge.ts'),
  }),
  defineOperation({
    name: 'ponder decide',
    summary: 'End the pass. A stop is refused while any unit is ungraded.',
    input: v.object({
      decision: choice(DECISIONS, 'What happens next.'),
      why: sentence('TEXT', 'The reason, for the report. At least 12 characters if it overrides the advice.'),
      ...target,
    }),
    positionals: ['decision'],
    examples: ['reins ponder decide stop --why "Two quiet passes, and all 12 screens graded."'],
    load: () => import('./commands/decide.ts'),
  }),
  defineOperation({
    name: 'ponder pass',
    summary: 'Hand in a whole pass: it predicts, deliberates, revises, judges and decides.',
    details:
      'The input is {"churn", "claim", "deliberation": {"skeptic": …}, "deltas": […]}, in pass 1 with "units" and "findings". It follows the advice, unless the input has a "decision" and a "why". Steps that the pass has already taken may be left out.',
    input: v.object({ ...files('The pass'), ...target }),
    rest: 'file',
    examples: ['reins ponder pass --file pass-2.json'],
    load: () => import('./commands/pass.ts'),
  }),
  defineOperation({
    name: 'ponder run',
    summary: 'Have your agent take an open audit to its end, unattended.',
    details:
      'The agent gets no tools: reins sends it the numbered source, checks what it replies, and follows the advice of every judgement. After an interruption, run it again; no finished call is repeated.',
    input: v.object({
      agent: choice(HEADLESS_CLIENTS, 'The client to run.'),
      scan: list('DIR', 'If there are no units yet, find them in this folder. Default: the whole project.'),
      diff: v.optional(text('REF', 'If there are no units yet, find them in the files changed since this Git ref.')),
      parallel: v.optional(wholeNumber('N', 'How many calls may run at once. Default: 3.', 1, 16), 3),
      timeout: v.optional(wholeNumber('SECONDS', 'How long each call may take. Default: 600.', 1, 86_400), 600),
      maxCalls: v.optional(wholeNumber('N', 'Pause once the agent has been asked N times. Default: 100.', 1), 100),
      ...target,
    }),
    examples: ['reins ponder run --agent claude --scan src', 'reins ponder run --agent codex --diff main --parallel 6'],
    load: () => import('./commands/run.ts'),
  }),
  defineOperation({
    name: 'ponder status',
    summary: 'Show where an audit stands, what it owes, and which evidence has aged.',
    input: v.object(target),
    examples: ['reins ponder status'],
    load: () => import('./commands/status.ts'),
  }),
  defineOperation({
    name: 'ponder verify',
    summary: "Check an audit's files against a replay of its ledger.",
    input: v.object({ repair: flag('Finish what an interrupted command left undone, from the ledger.'), ...target }),
    examples: ['reins ponder verify', 'reins ponder verify --repair'],
    load: () => import('./commands/verify.ts'),
  }),
  defineOperation({
    name: 'ponder report',
    summary: 'Write the whole audit as Markdown, as one HTML page or as SARIF.',
    input: v.object({
      format: v.optional(choice(REPORT_FORMATS, 'Default: what the name given to --out implies, or else markdown.')),
      out: v.optional(
        text(
          'FILE',
          "Write here in place of the audit's report.md, report.html or report.sarif. A file that is a unit or is cited is refused.",
        ),
      ),
      ...target,
    }),
    examples: ['reins ponder report', 'reins ponder report --format html', 'reins ponder report --out audit.sarif'],
    load: () => import('./commands/report.ts'),
  }),
  defineOperation({
    name: 'ponder apply',
    summary: 'Turn the open findings into an ordered work plan. It edits no source.',
    input: v.object({
      severity: v.optional(
        text('LIST', 'Include findings at or above these: must, should, could, note. Default: must.'),
        'must',
      ),
      dryRun: flag('Print the plan and change nothing.'),
      ...target,
    }),
    examples: ['reins ponder apply --dry-run --severity must,should', 'reins ponder apply'],
    load: () => import('./commands/apply.ts'),
  }),
  defineOperation({
    name: 'ponder resolve',
    summary: 'Mark findings of a closed audit as fixed.',
    input: v.object({
      ids: v.pipe(
        v.array(text('ID', "A finding's id.")),
        v.minLength(1, 'must name a finding'),
        v.description('The findings, such as f-0003.'),
        v.metadata({ placeholder: 'ID' }),
      ),
      as: v.optional(choice(['resolved', 'deferred', 'open'], 'Their new status. Default: resolved.'), 'resolved'),
      why: v.optional(sentence('TEXT', 'What was done, for the report.')),
      ...target,
    }),
    positionals: ['ids'],
    examples: [
      'reins ponder resolve f-0003 f-0007 --why "Both now check for null."',
      'reins ponder resolve f-0004 --as deferred',
    ],
    load: () => import('./commands/resolve.ts'),
  }),
  defineOperation({
    name: 'ponder list',
    summary: 'List the audits in this project and in ~/.ponder.',
    input: v.object(target),
    examples: ['reins ponder list'],
    load: () => import('./commands/list.ts'),
  }),
  defineOperation({
    name: 'ponder abort',
    summary: 'Close an audit unfinished.',
    input: v.object({ why: sentence('TEXT', 'What stopped it.'), ...target }),
    examples: ['reins ponder abort --why "The checkout was rewritten."'],
    load: () => import('./commands/abort.ts'),
  }),
  defineOperation({
    name: 'ponder lens',
    summary: 'Print a lens: how to find the units, and what each score means.',
    details: "Without a name it lists the lenses; with --session it prints that audit's own copy.",
    input: v.object({ name: lensName(`One of ${LENSES.join(', ')}.`), ...target }),
    positionals: ['name'],
    examples: ['reins ponder lens', 'reins ponder lens code'],
    load: () => import('./commands/lens.ts'),
  }),
  defineOperation({
    name: 'ponder doctor',
    summary: 'Check the project root, the stores and every audit in them.',
    input: v.object(target),
    examples: ['reins ponder doctor'],
    load: () => import('./commands/doctor.ts'),
  }),
  defineOperation({
    name: 'ponder oca-init',
    summary: 'Create the tables of the OCA, an optional memory of audits in PostgreSQL.',
    details:
      'The database is PONDER_OCA_DSN, by default postgres://localhost/oneiro. Tables that exist are left alone.',
    input: v.object({ dryRun: flag('Print the SQL and connect to nothing.'), ...target }),
    examples: ['reins ponder oca-init', 'reins ponder oca-init --dry-run'],
    load: () => import('./commands/oca-init.ts'),
  }),
  defineOperation({
    name: 'ponder version',
    summary: 'Print the version of the audit protocol.',
    input: v.object(target),
    examples: ['reins ponder version'],
    load: () => import('./commands/version.ts'),
  }),
];

export const ponderOperations = operations.map((operation): Operation => ({ ...operation, suite }));

export const flaggedByPonder = async (context: Context, onUnreadable?: () => void): Promise<FlaggedFile[]> =>
  (await import('./flagged.ts')).flaggedFiles(context, onUnreadable);

/** What an agent that starts afresh should know of this project's open audits. Empty if there are none. */
export const openAuditText = async (context: Context): Promise<string> =>
  (await import('./reminder.ts')).reminder(context);

export type { AuditDetail, AuditSummary, OpenFinding } from './overview.ts';

/** For the inbox: this project's audits. It writes nothing. */
export const loadAudits = (): Promise<typeof import('./overview.ts')> => import('./overview.ts');
