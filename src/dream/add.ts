import { falseEvidence, handedInText, parseBeside, parseHandedIn } from '../agent/handed-in.ts';
import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { brief, plural, shellWord } from '../base/text.ts';
import { withHistory } from '../history/history.ts';
import { sessionsIn } from '../history/select.ts';
import { isCounted } from '../history/window.ts';
import type { Finding } from '../homework/finding.ts';
import { keepFindings } from '../homework/reading/record.ts';
import { fromStored } from '../homework/stored.ts';
import { listing } from '../memory/describe.ts';
import { type Receipt, reviewCommand } from '../memory/dream/receipt.ts';
import { saveBookmarks } from '../memory/reading/bookmarks.ts';
import { describeFate, type Fate } from '../memory/reading/fates.ts';
import { describeRefusal, OFFERED } from '../memory/reading/offered.ts';
import { stageClaims } from '../memory/reading/stage-claims.ts';
import { unreadIn } from '../memory/reading/unread.ts';
import { bookmarkLog } from '../memory/tallies.ts';
import { OFFERED_FINDING, verifyAnswer } from './answer.ts';

const HELP = 'reins dream add --help';
const CLAIMS = { noun: 'claim', schema: OFFERED, help: HELP, beside: 'findings' };
const FINDINGS = { noun: 'finding', schema: OFFERED_FINDING, help: HELP };

interface Input {
  file?: string;
  answer?: string;
  batch?: string;
  allProjects: boolean;
  maxSessions: number;
}

interface Result extends Outcome, Receipt {
  claims: Fate[];
  findings: Finding[];
  unread: number;
}

export async function run(input: Input, context: Context): Promise<Result> {
  const { file, batch, allProjects, maxSessions } = input;
  const everywhere = allProjects ? ' --all-projects' : '';
  const readCommand = `reins dream read${everywhere}`;
  const bookmarks = bookmarkLog(context)
    .read()
    .entries.filter((bookmark) => bookmark.batch === batch);
  if (batch && !bookmarks.length)
    throw failed('unknown_batch', `No batch "${brief(batch, 40)}" was handed out.`, readCommand);
  if (file && input.answer !== undefined) throw failed('usage', 'Give either a file or --answer.', HELP);
  const text = input.answer ?? (await handedInText(context, file, CLAIMS));
  const answer = { claims: parseHandedIn(text, CLAIMS), findings: parseBeside(text, FINDINGS) ?? [] };
  const { sessions, here, warnings } = await withHistory(context, ({ sessions, here, warnings }) => ({
    sessions,
    here,
    warnings,
  }));
  const { claims, findings, refused } = await verifyAnswer(context, answer, sessions.filter(isCounted), here);
  if (refused.length) {
    const again = `reins dream add${file ? ` ${shellWord(file)}` : ''}${batch ? ` --batch ${batch}` : ''}${everywhere}`;
    throw falseEvidence(CLAIMS, refused.map(describeRefusal), again).with({ refused });
  }
  await keepFindings(context, findings);
  const staged = await stageClaims(context, claims, { project: allProjects ? null : here.name, sessions, maxSessions });
  await saveBookmarks(context, bookmarks, true);
  const unread = await withHistory(
    context,
    (history) => unreadIn(context, history, sessionsIn(history, { allProjects }, context.now())).count,
  );
  return {
    ...staged.receipt,
    claims: staged.fates,
    findings: findings.map(fromStored),
    unread,
    warnings: [...warnings, ...staged.warnings],
    next: unread && batch ? readCommand : reviewCommand(allProjects),
  };
}

export function render(result: Result, style: Style): string {
  const { claims, guards, findings, unread } = result;
  const lines = [
    ...(claims.length ? [`Verified ${plural(claims.length, 'claim')}. No note was changed.`] : []),
    ...claims.map(describeFate),
    ...(findings.length ? [`Added ${plural(findings.length, 'finding')}, which "reins homework" shows.`] : []),
    `${plural(unread, 'message')} left to read.`,
  ];
  return [lines.join('\n'), listing(guards, style, guards.length, '')].filter(Boolean).join('\n\n');
}
