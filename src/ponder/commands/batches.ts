import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import { oneLine, plural, shellWord } from '../../base/text.ts';
import { readNamedFile } from '../input/read.ts';
import type { Unit } from '../model.ts';
import { commandFor, reply, stagedPath } from '../next.ts';
import { inBatches } from '../rules/batching.ts';
import { coverageOf } from '../rules/coverage.ts';
import { requireOpen } from '../rules/phases.ts';
import type { Audit } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { RUBRIC_FILE } from '../store/create.ts';
import { readLedger } from '../store/ledger.ts';
import { counted, listed, paragraphs, some } from '../wording.ts';

const FINDING =
  '{"unit":"<id>","title":"…","detail":"…","dimension":"<one from the rubric>","score":<1-5>,' +
  '"severity":"must|should|could|note","confidence":<0-1>,"effort":"xs|s|m|l|xl",' +
  '"evidence":["<path>:<from>-<to>"],"quote":"<text copied from those lines>","recommendation":"…"}';

export interface Batch {
  number: number;
  units: Pick<Unit, 'id' | 'label' | 'path' | 'kind' | 'meta'>[];
  /** The file for the grader's JSON Lines. */
  output: string;
  /** The shape of one of those lines. */
  shape: string;
  rubric: string;
}

const isFirstGrading = ({ session }: Audit): boolean => session.phase === 'appraise';

const outputPrefix = ({ slug, session }: Audit, firstGrading: boolean): string =>
  `batch/${slug}.${firstGrading ? 'findings' : `deltas-${session.pass}`}-`;

export function batchesOf(audit: Audit, context: Context): Batch[] {
  requireOpen(audit.session);
  const { state } = readLedger(audit);
  if (!state.units.size) throw refused('out_of_order', 'There are no units to split yet.');
  const rubric = readNamedFile(audit.file(RUBRIC_FILE), context.cwd);
  const first = isFirstGrading(audit);
  const shape = first ? FINDING : `{"op":"add","perspective":"dreamer","why":"…","finding":${FINDING}}`;
  const prefix = stagedPath(audit, outputPrefix(audit, first), context);
  const ungraded = coverageOf(state).ungraded.flatMap((id) => state.units.get(id) ?? []);
  return inBatches(ungraded).map((units, index) => ({
    number: index + 1,
    units: units.map(({ id, label, path, kind, meta }) => ({ id, label, path, kind, meta })),
    output: `${prefix}${String(index + 1).padStart(2, '0')}.jsonl`,
    shape,
    rubric,
  }));
}

export function run(input: Target & { batch?: number }, context: Context) {
  const audit = findAudit(input, context);
  const all = batchesOf(audit, context);
  const batches = all.filter(({ number }) => number === (input.batch ?? number));
  if (input.batch && !batches.length)
    throw failed(
      'usage',
      `There is no batch ${input.batch}: the ungraded units make ${plural(all.length, 'batch', 'batches')}.`,
    );
  const { subject, phase } = audit.session;
  const briefCommand = commandFor(audit, 'batches --batch <N>', context);
  const result = reply(audit, context, {
    subject,
    project: audit.project,
    unit: audit.noun,
    total: all.length,
    batches,
    briefCommand,
  });
  if (all.length && (phase === 'appraise' || phase === 'revise')) {
    const first = isFirstGrading(audit);
    const files = `${shellWord(stagedPath(audit, outputPrefix(audit, first), context))}*.jsonl`;
    const command = commandFor(audit, `${first ? 'grade' : 'delta'} --file ${files}`, context);
    result.next = {
      phase,
      command,
      note: `${input.batch ? 'a grader writes its file and stops; this is ' : ''}for the lead agent alone, once every batch is written`,
    };
  }
  return result;
}

type Result = ReturnType<typeof run>;

function briefFor(
  { number, units, output, shape, rubric }: Batch,
  { subject, project, unit, total }: Result,
  noRubric: boolean,
): string {
  return paragraphs(
    `Batch ${number} of ${total} in an audit of: ${oneLine(subject)}`,
    `Open and grade each of these ${counted(units.length, unit)}. Paths start from ${oneLine(project)}.\n` +
      units.map((entry) => `  ${JSON.stringify(entry)}`).join('\n'),
    'Give every one at least one finding. If it is sound, say what you checked, with severity note and a score of 4 or 5.\n' +
      'Each quote is checked against the cited lines. Change no source, and run no other reins command.',
    `Write one JSON object a line, and nothing else, to ${oneLine(output)}, creating its folder if need be:\n  ${shape}`,
    noRubric ? '' : `The rubric:\n\n${rubric.trimEnd()}`,
  );
}

export function render(
  result: Result,
  _style: unknown,
  { batch, noRubric }: { batch?: number; noRubric: boolean },
): string {
  const { batches, unit, briefCommand } = result;
  const [first] = batches;
  if (!first) return `Every ${unit} is graded.`;
  if (batch) return briefFor(first, result, noRubric);
  const count = batches.reduce((sum, { units }) => sum + units.length, 0);
  const lines = batches.map(
    ({ number, units }) =>
      `${number}: ${counted(units.length, unit)} - ${some(
        units.map(({ id }) => id),
        12,
      )}`,
  );
  return paragraphs(
    `${counted(count, `ungraded ${unit}`)} in ${plural(batches.length, 'batch', 'batches')}:\n${listed(lines, 100)}`,
    `Each grader's brief, with its units, its output file and the rubric:\n  ${briefCommand}`,
  );
}
