import { falseEvidence, readHandedIn } from '../../agent/handed-in.ts';
import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import { plural, shellWord } from '../../base/text.ts';
import { withHistory } from '../../history/history.ts';
import { chooseSession } from '../choose.ts';
import type { Finding } from '../finding.ts';
import { fromStored } from '../stored.ts';
import { FINDINGS } from './offered.ts';
import { keepFindings, recordOf } from './record.ts';
import { describeRefusal, verify } from './verify.ts';

interface Result extends Outcome {
  session: string | null;
  findings: Finding[];
}

export async function run(input: { file?: string; session?: string }, context: Context): Promise<Result> {
  const offered = await readHandedIn(context, input.file, FINDINGS);
  const { session, here, warnings } = await withHistory(context, (history) => {
    const choice = chooseSession(history, context, input.session);
    return { session: choice.session, here: history.here, warnings: [...history.warnings, ...choice.warnings] };
  });
  const which = session ? ` --session ${shellWord(session.id)}` : '';
  const { accepted, refused } = verify(offered, await recordOf(context, session, here));
  if (refused.length) throw falseEvidence(FINDINGS, refused.map(describeRefusal), `reins homework read${which}`);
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
