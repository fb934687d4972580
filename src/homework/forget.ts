import { consent } from '../base/consent.ts';
import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import type { Outcome } from '../base/operation.ts';
import { plural } from '../base/text.ts';
import { forgottenLog } from '../history/forgotten.ts';
import { withHistory } from '../history/history.ts';
import { findSession, sessionsIn, withSubagents } from '../history/select.ts';
import { findingLog, type StoredFinding } from '../records/findings.ts';
import { draftsCiting, removeDraft } from './drafts.ts';

interface Input {
  session?: string;
  project: boolean;
  dryRun: boolean;
  yes: boolean;
}

interface Result extends Outcome {
  forgotten: boolean;
  sessions: string[];
  findings: number;
  drafts: string[];
}

const summary = ({ sessions, findings, drafts }: Result): string =>
  `${plural(sessions.length, 'session')}, with ${plural(findings, 'stored finding')} and ${plural(drafts.length, 'draft')}`;

export async function run(input: Input, context: Context): Promise<Result> {
  const { session, project } = input;
  if (Boolean(session) === project)
    throw failed(
      'usage',
      'Name one session, or give --project for all the sessions of this project.',
      'reins forget --help',
    );
  const log = findingLog(context);
  const stored = log.read().entries;
  const { ids, here } = await withHistory(context, (history) => {
    // Its transcript may be gone while its findings remain.
    const gone =
      !history.sessions.some(({ id }) => id === session) && stored.some((finding) => finding.session === session);
    const chosen = !session ? sessionsIn(history, {}, 0) : gone ? [] : [findSession(history, session)];
    return {
      ids: new Set([...withSubagents(history, chosen).map(({ id }) => id), ...(gone && session ? [session] : [])]),
      here: history.here.name,
    };
  });
  const unwanted = (finding: StoredFinding): boolean =>
    ids.has(finding.session ?? '') || (project && finding.project === here);
  const drafts = draftsCiting(context, ids, project ? here : null);
  const result: Result = {
    forgotten: false,
    sessions: [...ids],
    findings: stored.filter(unwanted).length,
    drafts: drafts.map(({ path }) => path),
    warnings: [],
    next: null,
  };
  const preview =
    'reins will delete what it holds of them and never report on them again. The transcripts themselves stay where they are.';
  if (input.dryRun || !(await consent(context, { yes: input.yes, preview, question: `Forget ${summary(result)}?` })))
    return result;

  // The list comes last: until it is written, a second run finds the same sessions and finishes the work.
  await log.locked(() => log.erase(unwanted));
  for (const draft of drafts) removeDraft(draft);
  const forgotten = forgottenLog(context);
  await forgotten.locked(() => forgotten.append([...ids].map((id) => ({ session: id }))));
  await withHistory(context, () => {}); // Opening the index drops what it holds of them.
  return { ...result, forgotten: true };
}

export const render = (result: Result): string =>
  result.forgotten ? `Forgot ${summary(result)}.` : `Nothing changed. This would forget ${summary(result)}.`;
