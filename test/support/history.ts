import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { inProcess } from './in-process.ts';
import { ROOT } from './sandbox.ts';

export const RECORDED = join(ROOT, 'test/fixtures/recorded');
export const EXPECTED = JSON.parse(readFileSync(join(RECORDED, 'expected.json'), 'utf8'));
const RECORDED_CLIENTS = ['claude', 'codex', 'gemini', 'opencode', 'copilot'];

/** Lays the recorded transcripts of these clients into the sandbox's home folder. */
export function layRecorded(box, clients = RECORDED_CLIENTS) {
  for (const client of clients) cpSync(join(RECORDED, client), box.home, { recursive: true });
}

export const listAll = (box, options) => inProcess(box).ok(['sessions', '--all-projects'], options);

export const show = (box, id, options) => inProcess(box).ok(['sessions', 'show', id], options);

/** The retrospective of every session, whatever its age. */
export const homeworkAll = (box, options) =>
  inProcess(box).ok(['homework', '--all-projects', '--days', '36500', '--dry-run'], options);

export const ofKind = (events, kind) => events.filter((event) => event.kind === kind);

export const textsOf = (events, kind) => ofKind(events, kind).map(({ text }) => text);

/** What the person typed in a session. */
export const typed = async (box, id) => textsOf((await show(box, id)).events, 'human');

/** Each event as `kind: text`, with a tool call's outcome or a denial's source in brackets. */
export const outline = (events) =>
  events.map(
    ({ kind, text, outcome, by }) => `${kind}${(outcome ?? by) ? ` (${outcome ?? by})` : ''}${text && `: ${text}`}`,
  );

/** The sessions of a listing, as one field of each by its id. */
export const byId = ({ sessions }, field) =>
  Object.fromEntries(sessions.map((session) => [session.id, session[field]]));

/** The quotes of the findings in one category, for those that `role` names. */
export const quotesOf = ({ findings }, category, role) =>
  findings
    .filter((finding) => finding.category === category)
    .flatMap(({ evidence }) => evidence)
    .filter((evidence) => evidence.role === role)
    .map(({ quote }) => quote);
