import { consent } from '../base/consent.ts';
import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import { withLock } from '../base/lock.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { plural, shellWord } from '../base/text.ts';
import { forgottenLog, forgottenRecord } from '../history/forgotten.ts';
import { type History, withHistory } from '../history/history.ts';
import { keepingLock } from '../history/kept.ts';
import { findSession, sessionsIn, withSubagents } from '../history/select.ts';
import { quotesIn } from '../notes/proposals.ts';
import { removeDraft, savedDrafts } from './drafts.ts';
import { findingLog, type StoredFinding } from './finding-log.ts';
import { forgetInMemory, type Traces, tracesInMemory } from './forgetting.ts';

interface Input {
  session?: string;
  project: boolean;
  dryRun: boolean;
  yes: boolean;
}

interface Result extends Outcome {
  forgotten: boolean;
  sessions: string[];
  /** How many of their findings an agent made. */
  findings: number;
  drafts: string[];
  /** How many proposals quote them. */
  proposals: number;
}

const SHORTEST_PREFIX = 4;
const KEEP_WAIT_MS = 300_000;

const summary = ({ sessions, drafts, proposals }: Result): string =>
  `the findings and counts of ${plural(sessions.length, 'session')}` +
  (drafts.length ? `, ${plural(drafts.length, 'draft')}` : '') +
  (proposals ? `, and the quotes in ${plural(proposals, 'proposal')}` : '');

/** The session and its subagents. Its transcript may be gone while findings or drafts still cite it. */
function idsOf(history: History, given: string, cited: string[]): string[] {
  const known = new Set([...history.sessions.map(({ id }) => id), ...cited]);
  const matches =
    known.has(given) || given.length < SHORTEST_PREFIX ? [given] : [...known].filter((id) => id.startsWith(given));
  if (matches.length > 1)
    throw failed(
      'ambiguous_session',
      `${plural(matches.length, 'session')} have an id that starts with "${given}": ${matches.slice(0, 5).join(', ')}.`,
    );
  const [match = given] = matches;
  const id = known.has(match) ? match : findSession(history, match).id;
  const family = history.sessions.filter((session) => session.id === id || session.parent === id);
  return [id, ...withSubagents(history, family).map((session) => session.id)];
}

/** Those that only records know of. A loop over a set reaches what is added meanwhile, and so their subagents too. */
function addSubagents(ids: Set<string>, { sessions }: Traces): void {
  const subagents = sessions.filter(({ parent }) => parent);
  for (const id of ids) for (const { session, parent } of subagents) if (parent === id) ids.add(session);
}

export async function run(input: Input, context: Context): Promise<Result> {
  const { session, project } = input;
  if (Boolean(session) === project)
    throw failed(
      'usage',
      'Name one session, or give --project for all the sessions of this project.',
      'reins forget --help',
    );
  const log = findingLog(context);
  const { entries: stored, warnings } = log.read();
  const saved = savedDrafts(context);
  const traces = await tracesInMemory(context);
  const cited = [
    ...[...stored, ...traces.sessions].flatMap((trace) => trace.session ?? []),
    ...saved.flatMap(({ sessions }) => sessions),
  ];
  const { ids, here, all } = await withHistory(context, (history) => ({
    ids: new Set(
      session ? idsOf(history, session, cited) : withSubagents(history, sessionsIn(history, {}, 0)).map(({ id }) => id),
    ),
    here: history.here.name,
    all: history.sessions,
  }));
  // Counts and quotes outlive their transcripts, so a project can have sessions that only they know of.
  for (const trace of project ? traces.sessions : []) if (trace.project === here) ids.add(trace.session);
  addSubagents(ids, traces);
  const unwanted = (trace: Pick<StoredFinding, 'session' | 'project'>): boolean =>
    ids.has(trace.session ?? '') || (project && trace.project === here);
  const drafts = saved.filter(
    ({ sessions, projects }) => sessions.some((id) => ids.has(id)) || (project && projects.includes(here)),
  );
  const result: Result = {
    forgotten: false,
    sessions: [...ids],
    findings: new Set(stored.filter(unwanted).map(({ id }) => id)).size,
    drafts: drafts.map(({ path }) => path),
    proposals: traces.proposals.filter((one) => quotesIn(one).some(unwanted)).length,
    warnings,
    next: null,
  };
  if (isEmpty(result)) return result;
  const command = `reins forget ${session ? shellWord(session) : '--project'}`;
  if (input.dryRun) return { ...result, next: command };
  const preview = [
    'reins will delete what it holds of them and never report on them again. The transcripts, and the notes that you accepted, stay where they are.',
    ...result.drafts,
  ].join('\n');
  const question = `Forget ${summary(result)}?`;
  if (!(await consent(context, { yes: input.yes, preview, question, next: `${command} --dry-run` }))) return result;

  // A `keep` that is under way would put back what it has already read.
  await withLock(
    keepingLock(context),
    async () => {
      // The list comes last: until it is written, a second run finds the same sessions and finishes the work.
      await log.locked(() => log.erase(unwanted));
      await forgetInMemory(context, unwanted);
      for (const draft of drafts) removeDraft(draft);
      const forgotten = forgottenLog(context);
      await forgotten.locked(() => forgotten.append([...ids].map((id) => forgottenRecord(id, all))));
    },
    { waitMs: KEEP_WAIT_MS },
  );
  await withHistory(context, () => {}); // Opening the index drops what it holds of them.
  return { ...result, forgotten: true };
}

const isEmpty = ({ sessions, findings, drafts }: Result): boolean => !sessions.length && !findings && !drafts.length;

export function render(result: Result, { path }: Style): string {
  if (isEmpty(result))
    return 'reins holds no sessions, findings or drafts of this project. Your notes and your "own" ledger stay.';
  if (result.forgotten) return `Forgot ${summary(result)}.`;
  return [`Nothing changed. This would forget ${summary(result)}.`, ...result.drafts.map(path)].join('\n');
}
