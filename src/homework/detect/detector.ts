import { clip, detached, lineAround } from '../../base/text.ts';
import type { AssistantEvent, SessionEvent, ToolEvent } from '../../clients/events.ts';
import { type Role, roleOf, type Severity } from '../finding.ts';
import type { Kind, Quote, Sighting } from '../sighting.ts';
import type { Workspace } from './workspace.ts';

/** What every detector may know of the session up to, but not including, the event in hand. */
export interface Scene {
  /** The index of the event in hand. */
  at: number;
  /** What the person last asked for, with the agent's proposal if they were answering one. */
  request: string;
  lastReply: AssistantEvent | null;
  /** The last few replies since the person spoke. */
  replies: string[];
  previous: SessionEvent | null;
  workspace: Workspace;
  /** Notes a mistake at the event in hand. More quotes may be added to it later. */
  report(kind: Kind, severity: Severity, subject: string, quotes: Quote[]): Sighting;
  /** Takes back a sighting that what came next has shown to be no mistake. */
  retract(sighting: Sighting): void;
}

/** A detector names the kinds of event that it watches. A tool call that only looked at something is `view`. */
export type Detector = {
  [Name in SessionEvent['kind']]?: (event: Extract<SessionEvent, { kind: Name }>) => void;
} & { view?: (event: ToolEvent) => void };

const QUOTE_CHARACTERS = 240;

export const quote = (role: Role, line: number, text: string): Quote => ({
  line,
  quote: detached(clip(text.trim(), QUOTE_CHARACTERS)),
  role,
});

/** The call, or the part of a long command that has `word` in it. A line that ends in a backslash goes on. */
export function quoteCall(event: ToolEvent, word = ''): Quote {
  const text = event.text.replace(/[ \t]*\\\r?\n\s*/g, ' ');
  const at = Math.max(0, text.indexOf(word));
  const chained = text.lastIndexOf('&& ', at);
  const isFarIn = chained - text.lastIndexOf('\n', at) > QUOTE_CHARACTERS / 2;
  const start = isFarIn ? chained + '&& '.length : 0;
  return quote(roleOf(event), event.line, lineAround(text.slice(start), at - start, QUOTE_CHARACTERS));
}

/** What the agent said just before the call in hand, which is often its reason. */
export function quoteReason({ previous }: Scene): Quote[] {
  if (previous?.kind !== 'assistant') return [];
  const { text, line } = previous;
  return [quote('agent', line, text.slice(text.lastIndexOf('\n') + 1))];
}

const quoteError = ({ error, resultLine, line }: ToolEvent): Quote[] =>
  error ? [quote('output', resultLine ?? line, error)] : [];

/** A call that failed, with its error. */
export const quoteFailure = (event: ToolEvent | null): Quote[] =>
  event ? [quoteCall(event), ...quoteError(event)] : [];

/** The call was not refused, so it may have had its effect. */
export const wentAhead = ({ outcome }: ToolEvent): boolean => outcome !== 'denied';
