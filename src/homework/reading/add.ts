import { falseEvidence, handedInText, parseBeside, parseHandedIn } from '../../agent/handed-in.ts';
import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import { plural, shellWord } from '../../base/text.ts';
import { withHistory } from '../../history/history.ts';
import { markReviewed } from '../../memory/reading/bookmarks.ts';
import * as lessons from '../../memory/reading/offered.ts';
import { stageClaims } from '../../memory/reading/stage-claims.ts';
import type { Proposal } from '../../notes/proposals.ts';
import { chooseSession } from '../choose.ts';
import type { Finding } from '../finding.ts';
import { fromStored } from '../stored.ts';
import { FINDINGS } from './offered.ts';
import { keepFindings, recordOf } from './record.ts';
import { describeRefusal, verify } from './verify.ts';

const CLAIMS = { noun: 'claim', schema: lessons.OFFERED, help: FINDINGS.help };

interface Result extends Outcome {
  session: string | null;
  findings: Finding[];
  /** What the claims added to the queue. */
  proposals: Proposal[];
}

export async function run(input: { file?: string; session?: string }, context: Context): Promise<Result> {
  const text = await handedInText(context, input.file, FINDINGS);
  const [offered, offeredClaims] = [parseHandedIn(text, FINDINGS), parseBeside(text, CLAIMS)];
  const { session, sessions, here, warnings } = await withHistory(context, (history) => {
    const choice = chooseSession(history, context, input.session);
    const { sessions, here } = history;
    return { session: choice.session, sessions, here, warnings: [...history.warnings, ...choice.warnings] };
  });
  const which = session ? ` --session ${shellWord(session.id)}` : '';
  const record = await recordOf(context, session, here);
  const { accepted, refused } = verify(offered, record);
  const checked = await new lessons.Verifier(session ? [session] : []).verify(offeredClaims ?? []);
  const refusals = [...refused.map(describeRefusal), ...checked.refused.map(lessons.describeRefusal)];
  if (refusals.length) throw falseEvidence(FINDINGS, refusals, `reins homework read${which}`);

  await keepFindings(context, accepted);
  const proposals: Proposal[] = [];
  if (checked.claims.length) {
    const staged = await stageClaims(context, checked.claims, { project: record.project, sessions });
    proposals.push(...staged.receipt.proposals, ...staged.receipt.guards);
    warnings.push(...staged.warnings);
  }
  // A reader that gives no list of claims was not looking for lessons.
  if (session && offeredClaims) await markReviewed(context, session, record.events);
  const findings = accepted.map(fromStored);
  return { session: session?.id ?? null, findings, proposals, warnings, next: `reins homework${which}` };
}

export function render({ findings, proposals }: Result): string {
  const lines = findings.map(
    ({ severity, title, source }) =>
      `- [${severity}] ${title}${source === 'recall' ? ' (no quote: kept as low-confidence recall)' : ''}`,
  );
  const staged = proposals.length ? [`Staged ${plural(proposals.length, 'proposal')} for "reins review".`] : [];
  return [`Added ${plural(findings.length, 'finding')}.`, ...lines, ...staged].join('\n');
}
