import { falseEvidence, readHandedIn } from '../../agent/handed-in.ts';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { brief, plural } from '../../base/text.ts';
import { carriedGuards } from '../../guards/sources/carried.ts';
import { withHistory } from '../../history/history.ts';
import { isCounted, Survey } from '../../history/window.ts';
import { stage } from '../../notes/staging.ts';
import { bookmarkLog } from '../tallies.ts';
import { dreamGuards } from './guards.ts';
import { describeRefusal, OFFERED, Verifier } from './offered.ts';
import { type Receipt, receiptLines, receiptOf, reviewCommand, stagedList } from './receipt.ts';
import { saveBookmarks, Unread } from './unread.ts';

const CLAIMS = { noun: 'claim', schema: OFFERED, help: 'reins dream add --help' };

interface Input {
  file?: string;
  batch?: string;
  allProjects: boolean;
  maxSessions: number;
}

interface Result extends Outcome, Receipt {
  unread: number;
}

export async function run({ file, batch, allProjects, maxSessions }: Input, context: Context): Promise<Result> {
  const readCommand = `reins dream read${allProjects ? ' --all-projects' : ''}`;
  const bookmarks = bookmarkLog(context)
    .read()
    .entries.filter((bookmark) => bookmark.batch === batch);
  if (batch && !bookmarks.length)
    throw failed('unknown_batch', `No batch "${brief(batch, 40)}" was handed out.`, readCommand);
  const offered = await readHandedIn(context, file, CLAIMS);
  const { all, project, warnings } = await withHistory(context, (history) => ({
    all: history.sessions,
    project: allProjects ? null : history.here.name,
    warnings: history.warnings,
  }));
  const sessions = all.filter(isCounted);
  const { claims, refused } = await new Verifier(sessions).verify(offered);
  if (refused.length) {
    const again = `reins dream add <file>${batch ? ` --batch ${batch}` : ''}${allProjects ? ' --all-projects' : ''}`;
    throw falseEvidence(CLAIMS, refused.map(describeRefusal), again).with({ refused });
  }
  const survey = new Survey(all, maxSessions);
  const outcome = await stage(context, claims, survey);
  const carried = { claims: carriedGuards(claims, outcome, survey), outdated: [] };
  await saveBookmarks(context, bookmarks, true);
  const unread = new Unread(
    context,
    sessions.filter((one) => project === null || one.project.name === project),
  ).count;
  return {
    ...receiptOf(outcome, project, await dreamGuards(context, outcome, { project, sessions: all }, carried)),
    unread,
    warnings: [...warnings, ...outcome.warnings],
    next: unread && batch ? readCommand : reviewCommand(allProjects),
  };
}

export const render = (result: Result, style: Style): string =>
  [[...receiptLines(result), `${plural(result.unread, 'message')} left to read.`].join('\n'), stagedList(result, style)]
    .filter(Boolean)
    .join('\n\n');
