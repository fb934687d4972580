import type { Context } from '../base/context.ts';
import type { Place } from '../base/locations.ts';
import { projectAt } from '../git/project.ts';
import { inForce, isShared, type Note, notesFor, wordsOf } from './notes.ts';

// A hook runs this at the start of every session: import nothing here that loads SQLite, a schema or a hash.

/** Encloses all the memory that reins gives an agent, so that none of it is ever taken for the person's words. */
export const MEMORY_TAG = 'reins-memory';

const LIMIT = { lines: 200, bytes: 25 * 1024 };
const OPENING = `<${MEMORY_TAG}>\nNotes that the user approved in earlier sessions. Follow them unless told otherwise.`;
const CLOSING = `</${MEMORY_TAG}>`;

const leftOutLine = (count: number): string => `(${count} more did not fit. Read them with: reins memory list --all)`;

const entryOf = (note: Note): string =>
  `- ${wordsOf(note)
    .replace(/^[-*] (?!.*\n)/, '')
    .replace(/\n+/g, '\n  ')}`.replace(/<(?=\/?reins-memory)/gi, '‹');

/** Whole notes, within the limits. Preferences come before failures, and otherwise the order is kept. */
export function contextOf(notes: Note[]): { text: string; included: Note[]; omitted: Note[] } {
  const frame = [OPENING, leftOutLine(notes.length), CLOSING, ''].join('\n');
  let lines = LIMIT.lines - frame.split('\n').length;
  let bytes = LIMIT.bytes - Buffer.byteLength(frame);
  const included: Note[] = [];
  const omitted: Note[] = [];
  for (const note of notes.toSorted((a, b) => Number(a.kind === 'failure') - Number(b.kind === 'failure'))) {
    const entry = entryOf(note);
    const [height, size] = [entry.split('\n').length, Buffer.byteLength(entry) + 1];
    if (height > lines || size > bytes) omitted.push(note);
    else {
      included.push(note);
      lines -= height;
      bytes -= size;
    }
  }
  const cut = omitted.length ? [leftOutLine(omitted.length)] : [];
  const text = notes.length ? [OPENING, ...included.map(entryOf), ...cut, CLOSING].join('\n') : '';
  return { text, included, omitted };
}

/** The private ones in force. Instruction files carry the shared ones, and with them the words of a shared guard. */
export function privateInForce(notes: Note[], now: number): Note[] {
  const shared = inForce(
    notes.filter(({ target }) => isShared(target)),
    now,
  );
  const isCarried = ({ kind, body, fields }: Note): boolean =>
    shared.some((one) => [kind, one.kind].includes('guard') && (one.body === body || one.name === fields.enforces));
  return inForce(
    notes.filter(({ target }) => !isShared(target)),
    now,
  ).filter((note) => !isCarried(note));
}

/** The text that a session starts with: the private notes that apply here. Empty if there are none. */
export function privateNotesText(context: Place & Pick<Context, 'now'>): string {
  return contextOf(privateInForce(notesFor(context, projectAt(context.cwd, context.env)), context.now())).text;
}
