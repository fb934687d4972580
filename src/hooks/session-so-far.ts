import { type Action, targetOf } from '../clients/action.ts';
import type { Address } from '../clients/client.ts';
import type { SessionEvent } from '../clients/events.ts';
import { findCheckout } from '../git/git.ts';
import type { Project } from '../git/project.ts';
import { interleaved, pastSite, startsTurn, Timeline } from '../guards/timeline.ts';
import { relativesOf } from '../history/delegated.ts';
import { SuccessJudge } from '../history/success/judge.ts';
import type { Deed } from '../rules/attempt.ts';
import { readTranscript, readUntil, sourceOf, type Transcript } from './live-transcript.ts';
import type { Occasion } from './occasion.ts';
import { tailOf } from './tail.ts';

// What a hook can know of its session. Where a part of it is missing, a hook knows nothing, and so objects to nothing.

/** For the rest of a turn that has ended. */
const TURN_MS = 3000;
/** For the calls up to this one. Clients write in batches, about a tenth of a second apart. */
const CALL_MS = 1000;
const LAST_LINE_BYTES = 8192;

interface Family {
  /** The top of the working tree that it began in. */
  top: string | null;
  /** With the calls of its subagents among them. */
  events: SessionEvent[];
}

/** `own` may be the session's transcript or a subagent's. If it is cut, so are the others, at the same moment. */
async function withRelatives(own: Transcript, source: Address, { context }: Occasion): Promise<Family | null> {
  const family = own.header.parent ?? own.header.id;
  const from = own.isCut ? (own.events.find(({ time }) => time)?.time ?? Infinity) : 0;
  const transcripts = [own];
  for (const relative of relativesOf(source, own.header, context))
    if (relative.modified >= from || own.header.parent) transcripts.push(await readTranscript(relative));
  const main = transcripts.find(({ header }) => header.id === family);
  if (!main || transcripts.some(({ isReadable }) => !isReadable)) return null;
  const delegated = transcripts.filter(({ header }) => header.parent === family).flatMap(({ events }) => events);
  const since = (events: SessionEvent[]): SessionEvent[] => events.filter(({ time }) => !time || time >= from);
  const { cwd } = main.header;
  return {
    top: cwd && (findCheckout(cwd)?.root ?? cwd),
    events: await interleaved(since(main.events), since(delegated)),
  };
}

/** The call that the hook is asked about, if the transcript has it yet. */
function pendingIn(events: SessionEvent[], action: Action, { dialect }: Occasion): SessionEvent | undefined {
  // Where calls get no results, any earlier one would look the same.
  const candidates = events.slice(dialect.omitsResults ? -1 : events.findLastIndex(startsTurn) + 1);
  return candidates.findLast(
    (event) =>
      event.kind === 'tool' &&
      event.outcome === 'unknown' &&
      event.resultLine === undefined &&
      event.attempt !== undefined &&
      targetOf(event.attempt) === targetOf(action),
  );
}

/** What the session and its subagents did before this call. Null if that cannot be known. */
export async function deedsBefore(
  action: Action,
  occasion: Occasion,
  project: Project,
  lastBytes: number,
): Promise<Deed[] | null> {
  const source = sourceOf(occasion);
  if (!source) return null;
  // In a transcript that may be behind, only this call shows that the earlier ones are all there.
  const { writesLate } = occasion.dialect;
  const hasCaughtUp = (events: SessionEvent[]): boolean =>
    !writesLate || pendingIn(events, action, occasion) !== undefined;
  const own = await readUntil(source, occasion, { patienceMs: writesLate ? CALL_MS : 0, lastBytes }, hasCaughtUp);
  if (!own || !hasCaughtUp(own.events)) return null;
  const pending = pendingIn(own.events, action, occasion);
  const session = await withRelatives(own, source, occasion);
  if (!session) return null;
  const timeline = new Timeline(session.events, pastSite(project, session.top, occasion.context));
  if (own.isCut) timeline.skipUnread();
  for (const event of session.events) {
    if (event === pending) break;
    timeline.push(event);
  }
  // Codex records a call only once it has run, so before a subagent's first its own task looks carried out unseen.
  const isFirstCall = own.header.parent !== null && !own.events.some(({ kind }) => kind === 'tool');
  const task = isFirstCall ? timeline.deeds.findLast(({ hidesCalls }) => hidesCalls) : undefined;
  return timeline.deeds.filter((deed) => deed !== task);
}

const lastLineOf = (file: string): string =>
  tailOf(file, LAST_LINE_BYTES).toString().trimEnd().split('\n').at(-1) ?? '';

/** The session up to the end of this turn. Null if that cannot be known, and for a subagent, whose turn ends nothing. */
export async function sessionAtEnd(
  occasion: Occasion,
  project: Project,
  lastBytes: number,
): Promise<{ events: SessionEvent[]; timeline: Timeline; isCut: boolean } | null> {
  const { stopMark, writesLate } = occasion.dialect;
  const source = sourceOf(occasion);
  if (!source) return null;
  const hasEnded = (events: SessionEvent[]): boolean =>
    stopMark ? lastLineOf(source.file).includes(stopMark) : events.at(-1)?.kind === 'assistant';
  const own = await readUntil(source, occasion, { patienceMs: TURN_MS, lastBytes }, hasEnded);
  if (!own || own.header.parent || (writesLate && own.events.at(-1)?.kind !== 'assistant')) return null;
  const session = await withRelatives(own, source, occasion);
  if (!session) return null;
  const { top, events } = session;
  const timeline = new Timeline(events, pastSite(project, top, occasion.context), new SuccessJudge());
  if (own.isCut) timeline.skipUnread();
  for (const event of events) timeline.push(event);
  return { events, timeline, isCut: own.isCut };
}
