import type { Context } from '../base/context.ts';
import { indent } from '../base/layout.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { brief, clip, plural, shellWord } from '../base/text.ts';
import type { SessionEvent } from '../clients/events.ts';
import { CLIENT_NAMES } from '../clients/names.ts';
import { labelOf, localTime } from './describe.ts';
import { eventsOf, type Located } from './events.ts';
import { withHistory } from './history.ts';
import { type SessionJson, sessionJson } from './list-sessions.ts';
import { findSession } from './select.ts';
import { type Skipped, skipWarnings } from './skipped.ts';

interface Input {
  id: string;
  from?: number;
  all: boolean;
}

interface Result extends Outcome {
  session: SessionJson;
  events: Located<SessionEvent>[];
  skipped: Skipped[];
}

const SHOWN = 100;
const MESSAGE_CHARACTERS = 600;

export async function run(input: Input, context: Context): Promise<Result> {
  // Evidence is written ID:LINE, and `CLIENT:ID` names a session too.
  const [, name = '', line] = /^(.+):(\d{1,9})$/.exec(input.id) ?? [];
  const isPlace = line !== undefined && !CLIENT_NAMES.some((client) => client === name);
  const [id, from] = isPlace ? [name, input.from ?? Number(line)] : [input.id, input.from ?? 0];
  const { session, skipped, warnings } = await withHistory(context, (history) => {
    const found = findSession(history, id);
    const own = history.skipped([found]).filter(({ file }) => found.sources.some((source) => source.file === file));
    return { session: found, skipped: own, warnings: [...history.warnings] };
  });
  const events = await eventsOf(session, ({ line }) => line >= from);
  if (from && !events.length) warnings.push(`The session has nothing at or after line ${from}.`);
  return {
    session: sessionJson(session),
    events,
    skipped,
    warnings: [...warnings, ...skipWarnings(skipped)],
    next: `reins homework --session ${shellWord(session.id)}`,
  };
}

function paintOf(event: SessionEvent, style: Style): (text: string) => string {
  const { kind } = event;
  if (kind === 'denial' || kind === 'interrupt' || (kind === 'tool' && event.outcome === 'failed')) return style.red;
  if (kind === 'human' || kind === 'command') return style.cyan;
  return kind === 'assistant' ? style.bold : style.dim;
}

const shortened = ({ kind, text }: SessionEvent): string =>
  kind === 'human' || kind === 'assistant' ? clip(text, MESSAGE_CHARACTERS) : brief(text, 160);

/** Why it failed or was stopped. */
function detailOf(event: SessionEvent): string | undefined {
  if (event.kind === 'tool') return event.error;
  if (event.kind === 'denial' && event.by !== 'human') return event.reason;
  return event.kind === 'assistant' ? event.stopBlocked?.reason : undefined;
}

function renderEvent(event: SessionEvent, style: Style, whole: boolean): string {
  const paint = paintOf(event, style);
  const text = whole ? event.text : shortened(event);
  const detail = detailOf(event);
  const body = [text, ...(detail ? [style.dim(`→ ${brief(detail, 200)}`)] : [])].join('\n');
  return `${style.dim(String(event.line).padStart(6))}  ${paint(labelOf(event))}${body && ':'} ${indent(body, 10).trimStart()}`.trimEnd();
}

export function render({ session, events }: Result, style: Style, { all }: Input): string {
  const shown = all ? events : events.slice(0, SHOWN);
  const rest = events[shown.length];
  return [
    style.bold(`${session.client} session ${session.id}`),
    style.dim(
      `${session.mode}, ${localTime(session.started)} to ${localTime(session.ended)}, in ${style.path(session.project)}`,
    ),
    style.dim(style.path(session.file)),
    '',
    ...shown.map((event) => renderEvent(event, style, all)),
    ...(rest
      ? [
          '',
          `${plural(events.length - shown.length, 'more event')}: continue with --from ${rest.line}, or show everything uncut with --all.`,
        ]
      : []),
  ].join('\n');
}
