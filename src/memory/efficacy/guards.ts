import type { Context } from '../../base/context.ts';
import { buildId } from '../../base/package.ts';
import { plural } from '../../base/text.ts';
import type { Match, Trial } from '../../guards/backtest/replay.ts';
import { blockLog, readBlocks } from '../../guards/blocks.ts';
import type { Block } from '../../guards/counting.ts';
import { type Guard, guardsIn } from '../../guards/load.ts';
import type { Note } from '../../notes/notes.ts';
import { acceptanceOf } from '../../notes/precedents.ts';
import type { Proposal } from '../../notes/proposals.ts';
import { isAboutEnding, type Rule } from '../../rules/rule.ts';
import { type Tally, tallyLog } from '../tallies.ts';
import type { Counts } from './counts.ts';
import { LEAST_SESSIONS, type Rate, silenceOf, type Verdict, within } from './verdict.ts';

/** A hook runs within this time of the call that it judges. */
const SAME_CALL_MS = 120_000;

export interface GuardScore extends Pick<Note, 'path' | 'name' | 'body' | 'project'> {
  id: string;
  rule: Rule;
  /** Null for a note that somebody wrote by hand, with no date. */
  acceptedAt: string | null;
  verdict: Verdict;
  /** The sessions in which the rule was broken and nothing refused it. */
  before: Rate;
  after: Rate;
  blocks: number;
  advice: string;
}

interface Watched {
  guard: Guard;
  note: Note;
  /** From when it was in force. */
  since: number;
  /** As its backtest found it. Without one, the earlier sessions are read too. */
  before: Rate | undefined;
}

function watchedIn(notes: Note[], proposals: Proposal[], now: number): Watched[] {
  const all = notes.flatMap((note) =>
    guardsIn([note], now).guards.flatMap((guard): Watched[] => {
      if (guard.state !== 'active') return [];
      const accepted = acceptanceOf(note, proposals);
      // The person may have edited the rule since.
      const backtest = accepted?.meaning === guard.id ? accepted.backtest : undefined;
      const since = Date.parse(accepted?.decision?.at ?? note.fields.created ?? '') || 0;
      return [{ guard, note, since, before: backtest && { k: backtest.wentAhead, n: backtest.searched } }];
    }),
  );
  const distinct = new Map<string, Watched>();
  for (const one of all) {
    const key = `${one.guard.id} ${one.guard.project}`;
    if (!distinct.has(key)) distinct.set(key, one);
  }
  return [...distinct.values()];
}

/** By session, the times of the first and the last breach that nothing refused and nobody allowed. */
function breachSpans({ guard, since }: Watched, matches: Match[], passes: Block[]): Map<string, number[]> {
  // What a guard asked about and then went ahead, the person agreed to.
  const wasLetThrough = ({ session, time }: Match): boolean =>
    (guard.rule.action === 'ask' && time > since) ||
    passes.some(
      (pass) => pass.guard === guard.id && pass.session === session && Math.abs(pass.time - time) < SAME_CALL_MS,
    );
  const spans = new Map<string, number[]>();
  for (const match of matches) {
    if (match.stance === 'refused' || wasLetThrough(match)) continue;
    const times = [match.time, ...(spans.get(match.session) ?? [])];
    spans.set(match.session, [Math.min(...times), Math.max(...times)]);
  }
  return spans;
}

/** Looks for breaches in the sessions that have not been searched as they now are, and keeps what it finds in their tallies. */
async function search(
  context: Context,
  watched: Watched[],
  { tallies, sessions, observed }: Counts,
): Promise<string[]> {
  const byId = new Map(tallies.map((tally) => [tally.session, tally]));
  const build = buildId();
  const wasSearched = (tally: Tally | undefined, { id }: Guard): boolean =>
    tally?.searchedBy === build && tally.guards?.[id] !== undefined;
  const trials = watched.flatMap((one) => {
    const { guard, since, before } = one;
    const unread = observed.sessions.filter(
      ({ id, project, ended }) =>
        (guard.project === null || guard.project === project.name) &&
        (ended > since || !before) &&
        !wasSearched(byId.get(id), guard),
    );
    const trial: Trial = { rule: guard.rule, sessions: new Set(unread), matches: [] };
    return unread.length ? { one, trial } : [];
  });
  if (!trials.length) return [];
  await (await import('../../guards/backtest/replay.ts')).replay(
    context,
    sessions,
    trials.map(({ trial }) => trial),
  );

  const passes = blockLog(context)
    .read()
    .entries.filter(({ action }) => action === 'allow');
  const changed = new Set<Tally>();
  for (const { one, trial } of trials.filter(({ trial }) => !trial.fault)) {
    const spans = breachSpans(one, trial.matches, passes);
    for (const session of trial.sessions) {
      const tally = byId.get(session.id);
      if (!tally) continue;
      // In place: a copy for each guard would cost the square of their number.
      tally.guards ??= {};
      tally.guards[one.guard.id] = spans.get(session.id) ?? [];
      tally.searchedBy = build;
      changed.add(tally);
    }
  }
  const log = tallyLog(context);
  if (changed.size) await log.locked(() => log.append([...changed]));
  return trials.flatMap(({ one, trial: { fault } }) =>
    fault ? `Guard ${one.guard.id} was not measured. ${fault.message}` : [],
  );
}

function verdictOn(before: Rate, after: Rate, blocks: number, isDated: boolean): Verdict {
  if (after.k && isDated) return 'PERSISTING';
  if (blocks) return 'MECHANIZED';
  // With no date, what came before the guard cannot be told from what got past it.
  if (!isDated) return 'SIGNATURE_UNVERIFIABLE';
  return after.n < LEAST_SESSIONS ? 'INSUFFICIENT_DATA' : silenceOf(before, after);
}

function adviceOn(verdict: Verdict, after: Rate, rule: Rule): string {
  if (verdict === 'PERSISTING' && rule.action === 'warn')
    return 'It only warns, and agents go on. To stop them, take "action" out of its note.';
  if (verdict === 'PERSISTING')
    return `It got past the guard. "reins doctor" says whether each client runs the hook${isAboutEnding(rule) ? ', which objects only once in a turn' : ''}.`;
  if (verdict === 'MECHANIZED') return 'Agents still try, and the guard stops them.';
  if (verdict === 'INSUFFICIENT_DATA')
    return `No agent has tried yet. It takes ${plural(LEAST_SESSIONS - after.n, 'more session')} to say anything.`;
  return verdict === 'RESOLVED'
    ? 'Agents have stopped trying.'
    : 'No agent has tried since, but at the old rate none might have anyway.';
}

function scored({ guard, note, since, before: known }: Watched, tallies: Tally[], blocks: number): GuardScore {
  const { id, rule, project } = guard;
  const searched = within(tallies, project).filter(({ guards }) => guards?.[id]);
  const rate = (sessions: Tally[], counts: (time: number) => boolean): Rate => ({
    k: sessions.filter(({ guards }) => guards?.[id]?.some(counts)).length,
    n: sessions.length,
  });
  const before =
    known ??
    rate(
      searched.filter(({ started }) => started <= since),
      (time) => time <= since,
    );
  // Unlike a note, a guard holds at once, in a session that is already running too.
  const after = rate(
    searched.filter(({ ended }) => ended > since),
    (time) => time > since,
  );
  const verdict = verdictOn(before, after, blocks, since !== 0);
  const advice = since ? adviceOn(verdict, after, rule) : 'Give the note a "created" date, to tell before from after.';
  const acceptedAt = since ? new Date(since).toISOString() : null;
  return {
    id,
    path: note.path,
    name: note.name,
    body: note.body,
    project,
    rule,
    acceptedAt,
    verdict,
    before,
    after,
    blocks,
    advice,
  };
}

/** For each guard in force among the notes: how often its rule was broken before and since, and how often it blocked. */
export async function guardScores(
  context: Context,
  notes: Note[],
  proposals: Proposal[],
  counts: Counts,
): Promise<{ guards: GuardScore[]; warnings: string[] }> {
  const watched = watchedIn(notes, proposals, context.now());
  if (!watched.length) return { guards: [], warnings: [] };
  const unmeasured = await search(context, watched, counts);
  const { entries, warnings } = readBlocks(context);
  const guards = watched.map((one) => {
    const { id, project } = one.guard;
    const blocks = entries.filter((block) => block.guard === id && (project === null || block.project === project));
    return scored(one, counts.tallies, blocks.length);
  });
  return { guards, warnings: [...unmeasured, ...warnings] };
}
