import { resolve } from 'node:path';
import * as v from 'valibot';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { MIB, readStream, readText } from '../../base/files.ts';
import { fields, tryParse } from '../../base/json.ts';
import type { Outcome } from '../../base/operation.ts';
import { redact } from '../../base/redact.ts';
import { brief, plural, shellWord } from '../../base/text.ts';
import { withHistory } from '../../history/history.ts';
import { currentSession, findSession } from '../../history/select.ts';
import type { Finding } from '../finding.ts';
import { fromStored } from '../stored.ts';
import { keepFindings, recordOf } from './record.ts';
import { describeRefusal, OFFERED, type Offered, verify } from './verify.ts';

const INPUT_BYTES = 2 * MIB;
const HELP = 'reins homework add --help';

interface Result extends Outcome {
  session: string | null;
  findings: Finding[];
}

async function inputText(file: string | undefined, { cwd, stdin }: Context): Promise<string> {
  if (file && file !== '-') {
    const text = readText(resolve(cwd, file), INPUT_BYTES);
    if (text === null) throw failed('no_such_file', `There is no file ${file}.`);
    return text;
  }
  if (!stdin) throw failed('usage', 'Name a JSON file of findings, or send one to standard input.', HELP);
  return readStream(stdin, INPUT_BYTES);
}

/** `{"findings": […]}`, a bare list, one finding, or one finding a line. */
function valuesIn(text: string): unknown[] {
  const whole = tryParse(text);
  if (whole !== undefined) return [fields(whole).findings ?? whole].flat();
  const lines = text
    .split('\n')
    .filter((line) => line.trim())
    .map(tryParse);
  if (lines.length && !lines.includes(undefined)) return lines;
  try {
    return JSON.parse(text);
  } catch (error) {
    // V8 quotes the input in some messages, cut anywhere, so only the position is passed on.
    const position = /position (\d+)/.exec(String(error))?.[1];
    const where = position ? `; the fault is at line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw failed(
      'bad_findings',
      text.trim() ? `The findings are not valid JSON${where}.` : 'The input is empty.',
      HELP,
    );
  }
}

function parseFindings(text: string): Offered[] {
  const results = valuesIn(text).map((value) => v.safeParse(OFFERED, value));
  const problems = results.flatMap(({ issues = [] }, index) =>
    issues.map(
      (issue) =>
        `- finding ${index + 1}, ${v.getDotPath(issue) ?? 'as a whole'}: ${issue.input === undefined ? 'is missing' : brief(redact(issue.message), 400)}`,
    ),
  );
  if (problems.length) throw failed('bad_findings', `Nothing was added.\n${problems.slice(0, 50).join('\n')}`, HELP);
  return results.flatMap((result) => (result.success ? result.output : []));
}

export async function run(input: { file?: string; session?: string }, context: Context): Promise<Result> {
  const offered = parseFindings(await inputText(input.file, context));
  const { session, here, warnings } = await withHistory(context, (history) => ({
    session: input.session ? findSession(history, input.session) : currentSession(history, context),
    here: history.here,
    warnings: history.warnings,
  }));
  const which = session ? ` --session ${shellWord(session.id)}` : '';
  const { accepted, refused } = verify(offered, await recordOf(session, here, context.now()));
  if (refused.length) {
    const list = refused.map((refusal) => `- ${describeRefusal(refusal)}`).join('\n');
    throw failed(
      'false_evidence',
      `Nothing was added. Correct or drop ${refused.length === 1 ? 'this finding' : 'these findings'}, and send the list again.\n${list}`,
      `reins homework read${which}`,
    );
  }
  await keepFindings(context, accepted);
  return { session: session?.id ?? null, findings: accepted.map(fromStored), warnings, next: `reins homework${which}` };
}

export function render({ findings }: Result): string {
  const lines = findings.map(
    ({ severity, title, source }) =>
      `- [${severity}] ${title}${source === 'recall' ? ' (no quote: kept as low-confidence recall)' : ''}`,
  );
  return [`Added ${plural(findings.length, 'finding')}.`, ...lines].join('\n');
}
