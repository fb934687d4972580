import type { Context } from '../base/context.ts';
import { clipMiddle } from '../base/text.ts';
import type { SessionEvent } from '../clients/events.ts';
import { labelOf } from '../history/describe.ts';
import { eventsOf } from '../history/events.ts';
import { withHistory } from '../history/history.ts';
import { findSession } from '../history/select.ts';

const TEXT_CHARACTERS = 4000;
const DETAIL_CHARACTERS = 1200;

export interface Turn {
  kind: SessionEvent['kind'];
  /** Who or what it is, in a few words. */
  label: string;
  line: number;
  time: number;
  text: string;
  /** A command's output, the lines that an edit added, or why something was refused. */
  detail: string;
  failed: boolean;
  /** It is at one of the lines that were asked about. */
  cited: boolean;
}

export interface Conversation {
  session: string;
  client: string;
  model: string | null;
  turns: Turn[];
  /** How many turns were left out on each side. */
  earlier: number;
  later: number;
}

export interface Passage {
  session: string;
  /** Tells a session's transcripts apart. It is only compared, never opened. */
  file?: string;
  lines: number[];
  before: number;
  after: number;
}

/** A call and its result are one event, on two lines. */
function linesOf(event: SessionEvent): (number | undefined)[] {
  if (event.kind === 'tool') return [event.line, event.resultLine];
  if (event.kind === 'denial') return [event.line, event.callLine];
  return [event.line, event.kind === 'assistant' ? event.stopBlocked?.line : undefined];
}

function detailOf(event: SessionEvent): string | undefined {
  if (event.kind === 'tool' && event.outcome === 'failed') return event.output ?? event.error ?? event.added;
  if (event.kind === 'tool') return event.added ?? event.output ?? event.error;
  if (event.kind === 'denial') return event.reason;
  return event.kind === 'assistant' ? event.stopBlocked?.reason : undefined;
}

/** The most turns from the first cited one to the last. A claim can be hundreds after the run that it is about. */
const WIDEST_SPAN = 40;

/** What was said and done around some lines of a transcript, redacted as in `sessions show`. */
export async function conversationAround(context: Context, passage: Passage): Promise<Conversation> {
  const { file, lines, before, after } = passage;
  const session = await withHistory(context, (history) => findSession(history, passage.session));
  const events = await eventsOf(session);
  const known = events.some((event) => event.file === file);
  const inFile = (event: (typeof events)[number]): boolean => !known || event.file === file;
  const isCited = (event: (typeof events)[number]): boolean =>
    inFile(event) && linesOf(event).some((line) => line !== undefined && lines.includes(line));
  const nearest = events.findLastIndex((event) => inFile(event) && event.line <= (lines[0] ?? 0));
  const last = events.some(isCited) ? events.findLastIndex(isCited) : Math.max(0, nearest);
  const first = events.some(isCited) ? Math.max(events.findIndex(isCited), last - WIDEST_SPAN) : last;
  const [from, to] = [Math.max(0, first - before), Math.min(events.length, last + 1 + after)];
  const turns = events.slice(from, to).map(
    (event): Turn => ({
      kind: event.kind,
      label: labelOf(event),
      line: event.line,
      time: event.time,
      text: clipMiddle(event.text, TEXT_CHARACTERS),
      detail: clipMiddle(detailOf(event) ?? '', DETAIL_CHARACTERS),
      failed:
        event.kind === 'denial' || event.kind === 'interrupt' || (event.kind === 'tool' && event.outcome === 'failed'),
      cited: isCited(event),
    }),
  );
  const { id, client, model } = session;
  return { session: id, client, model, turns, earlier: from, later: events.length - to };
}
