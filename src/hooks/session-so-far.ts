import { statSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import type { Project } from '../base/project.ts';
import type { Action } from '../clients/action.ts';
import type { Address } from '../clients/client.ts';
import type { SessionEvent, SessionHeader } from '../clients/events.ts';
import { Finder } from '../clients/finder.ts';
import { CLIENTS } from '../clients/registry.ts';
import { interleaved, pastSite, Timeline } from '../guards/timeline.ts';
import { relativesOf } from '../history/delegated.ts';
import { readSource } from '../history/events.ts';
import { SuccessJudge } from '../records/success/judge.ts';
import type { Deed } from '../rules/attempt.ts';
import type { Occasion } from './occasion.ts';
import { tailOf } from './tail.ts';

// A client writes its transcript a little late, so a hook has to wait for what it needs of it.

/** For the rest of a turn that has ended. */
const PATIENCE_MS = 3000;
/** For the calls before this one. Clients write in batches, about a tenth of a second apart. */
const BATCH_MS = 120;
const POLL_MS = 25;
const LAST_LINE_BYTES = 8192;

interface Transcript {
  header: SessionHeader;
  events: SessionEvent[];
  isReadable: boolean;
}

function sourceOf({ client, call: { transcript, session }, context }: Occasion): Address | undefined {
  if (transcript) return { client, file: transcript, member: '' };
  const finder = new Finder(client);
  if (session) CLIENTS[client].find(context, finder);
  return finder.sources.find(({ file, member }) => (member ? member === session : file.includes(session)));
}

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? -1;

const lastLineOf = (file: string): string =>
  tailOf(file, LAST_LINE_BYTES).toString().trimEnd().split('\n').at(-1) ?? '';

async function read(source: Address): Promise<Transcript> {
  const events: SessionEvent[] = [];
  const { recorder } = await readSource(source, (event) => events.push(event), true);
  return { header: recorder.header, events, isReadable: !recorder.skips.some(({ reason }) => reason === 'unreadable') };
}

/** Reads again whenever the file grows, until it `isWhole`. Null if it cannot be read: a run could be in what is missing. */
async function readUntil(
  source: Address,
  { context }: Occasion,
  patienceMs: number,
  isWhole: (events: SessionEvent[]) => boolean,
): Promise<Transcript | null> {
  const deadline = context.now() + patienceMs;
  for (;;) {
    const size = sizeOf(source.file);
    const transcript = await read(source);
    // After a short first turn, the file itself may be still to come.
    if (size >= 0 && !transcript.isReadable) return null;
    // A database is never behind.
    const isCurrent = (): boolean => source.member !== '' || sizeOf(source.file) === size;
    const whole = source.member !== '' || (isWhole(transcript.events) && isCurrent());
    while (!whole && isCurrent() && context.now() < deadline) await pause(POLL_MS);
    if (whole || isCurrent() || context.now() >= deadline + patienceMs)
      return transcript.events.length ? transcript : null;
  }
}

async function withRelatives(
  { header, events }: Transcript,
  source: Address,
  { context }: Occasion,
): Promise<SessionEvent[]> {
  const delegates =
    header.parent !== null || events.some((event) => event.kind === 'tool' && event.action === 'delegate');
  const others: Transcript[] = [];
  for (const relative of delegates ? relativesOf(source, header, context) : []) others.push(await read(relative));
  const family = header.parent ?? header.id;
  const related = others.filter((other) => other.header.parent === family || other.header.id === header.parent);
  return interleaved(
    events,
    related.flatMap((other) => other.events),
  );
}

function followed(events: SessionEvent[], { header }: Transcript, project: Project, occasion: Occasion): Timeline {
  const judge = occasion.moment === 'stop' ? new SuccessJudge() : undefined;
  const timeline = new Timeline(events, pastSite(project, header.cwd, occasion.context), judge);
  for (const event of events) timeline.push(event);
  return timeline;
}

/** What the session and its subagents did before this call. Null if that cannot be read. */
export async function deedsBefore(action: Action, occasion: Occasion, project: Project): Promise<Deed[] | null> {
  const source = sourceOf(occasion);
  const paths = (one?: Action): string => one?.changes.map(({ path }) => path).join() ?? '';
  const isThisCall = (event: SessionEvent): boolean =>
    event.kind === 'tool' &&
    event.outcome === 'unknown' &&
    event.resultLine === undefined &&
    event.attempt?.subject === action.subject &&
    paths(event.attempt) === paths(action);
  const transcript = source && (await readUntil(source, occasion, BATCH_MS, (events) => events.some(isThisCall)));
  if (!source || !transcript) return null;
  const events = await withRelatives(transcript, source, occasion);
  // One that has had its reply, and no result, is an older call from a client that records none.
  const own = events.findLastIndex(isThisCall);
  const isPending = own > events.findLastIndex(({ kind }) => kind !== 'tool');
  return followed(isPending ? events.slice(0, own) : events, transcript, project, occasion).deeds;
}

/** The session up to the end of this turn. Null if it cannot be read. */
export async function sessionAtEnd(
  occasion: Occasion,
  project: Project,
): Promise<{ events: SessionEvent[]; timeline: Timeline } | null> {
  const { stopMark } = occasion.dialect;
  const source = sourceOf(occasion);
  if (!source) return null;
  const hasEnded = (events: SessionEvent[]): boolean =>
    stopMark ? lastLineOf(source.file).includes(stopMark) : events.at(-1)?.kind === 'assistant';
  const transcript = await readUntil(source, occasion, PATIENCE_MS, hasEnded);
  if (!transcript) return null;
  const events = await withRelatives(transcript, source, occasion);
  return { events, timeline: followed(events, transcript, project, occasion) };
}
