import type { Context } from '../../base/context.ts';
import { indent } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { brief, plural, shellWord } from '../../base/text.ts';
import { termsOf } from '../../language/claims/terms.ts';
import { readMemory } from '../../notes/memory.ts';
import { isExpired, type Note, noteWarnings } from '../../notes/notes.ts';
import { deliveriesHere, shortfalls } from '../delivery.ts';
import { fitted, scopeName } from '../describe.ts';
import { type NoteView, notesInScope, viewOf } from './find.ts';

const SHOWN = 50;

interface Input {
  /** Given by `memory search`. */
  query?: string[];
  allProjects: boolean;
  expired: boolean;
  all: boolean;
}

interface Result extends Outcome {
  notes: NoteView[];
  /** Where what agents get is not what the notes say. */
  remarks: string[];
}

const folded = (text: string): string => text.normalize('NFKC').toLowerCase();

/** Every word is in the note, as it is or in another form. */
function matches({ name, body }: Note, words: string[]): boolean {
  const text = folded(`${name} ${body}`);
  const terms = new Set(termsOf(body).map(({ word }) => word));
  return words.every((word) => text.includes(folded(word)) || terms.has(termsOf(word)[0]?.word ?? ''));
}

export async function run({ query = [], allProjects, expired }: Input, context: Context): Promise<Result> {
  const { proposals, warnings } = await readMemory(context);
  const now = context.now();
  const words = query.flatMap((part) => part.split(/\s+/)).filter(Boolean);
  const all = notesInScope(context, proposals, allProjects);
  const notes = all.filter((note) => (expired || !isExpired(note, now)) && (!words.length || matches(note, words)));
  const waiting = proposals.some(({ status }) => status === 'pending');
  const toFill = waiting ? 'reins review --all-projects' : 'reins dream';
  const ifNoneListed = all.length ? null : toFill;
  const deliveries = await deliveriesHere(context);
  const told = new Map(deliveries.notes.map(({ path, toldTo }) => [path, toldTo]));
  const remarks = words.length ? [] : shortfalls(deliveries);
  const toRead = notes[0] ? `reins memory show ${shellWord(notes[0].name)}` : ifNoneListed;
  return {
    notes: notes.map((note) => ({ ...viewOf(note, now), toldTo: told.get(note.path) })),
    remarks: remarks.map(({ text }) => text),
    warnings: [...warnings, ...noteWarnings(all)],
    next: remarks[0]?.command ?? toRead,
  };
}

export const factsOf = (
  { kind, project, store, expired, expires, toldTo }: NoteView,
  style: Style,
  withKind = kind === 'guard',
): string =>
  [
    withKind && kind,
    scopeName(project, style),
    store === 'project' && 'shared',
    toldTo?.length === 0 && 'not told at the start',
    expires && `${expired ? 'expired' : 'expires'} ${expires.slice(0, 10)}`,
  ]
    .filter(Boolean)
    .join(', ');

export function render({ notes, remarks }: Result, style: Style, { all, query }: Input): string {
  const amiss = remarks.length ? ['', fitted(remarks.join('\n'), style.width)] : [];
  if (!notes.length) return [query ? 'No note matches.' : 'No notes.', ...amiss].join('\n');
  const shown = all ? notes : notes.slice(0, SHOWN);
  const entries = shown.map(
    (note) =>
      `${style.cyan(note.name)} ${style.dim(`(${factsOf(note, style)})`)}\n${indent(fitted(all ? note.body : brief(note.body, 320), style.width - 2), 2)}`,
  );
  const cut =
    notes.length > shown.length ? [style.dim(`And ${notes.length - shown.length} more. Add --all to see them.`)] : [];
  return [`${plural(notes.length, 'note')}.\n`, ...entries, ...cut, ...amiss].join('\n');
}
