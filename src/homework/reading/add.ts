import { resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { MIB, readStream, readText } from '../../base/files.ts';
import type { Outcome } from '../../base/operation.ts';
import { plural, shellWord } from '../../base/text.ts';
import { withHistory } from '../../history/history.ts';
import { chooseSession } from '../choose.ts';
import type { Finding } from '../finding.ts';
import { fromStored } from '../stored.ts';
import { ADD_HELP, parseFindings } from './offered.ts';
import { keepFindings, recordOf } from './record.ts';
import { describeRefusal, verify } from './verify.ts';

const INPUT_BYTES = 2 * MIB;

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
  if (!stdin) throw failed('usage', 'Name a JSON file of findings, or send one to standard input.', ADD_HELP);
  return readStream(stdin, INPUT_BYTES);
}

export async function run(input: { file?: string; session?: string }, context: Context): Promise<Result> {
  const offered = parseFindings(await inputText(input.file, context));
  const { session, here, warnings } = await withHistory(context, (history) => {
    const choice = chooseSession(history, context, input.session);
    return { session: choice.session, here: history.here, warnings: [...history.warnings, ...choice.warnings] };
  });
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
