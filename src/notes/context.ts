import type { Context } from '../base/context.ts';
import type { Place } from '../base/locations.ts';
import { projectAt } from '../git/project.ts';
import { inForce, isExpired, isShared, type Note, notesFor, wordsOf } from './notes.ts';

// A hook runs this at the start of every session: import nothing here that loads SQLite, a schema or a hash.

/** Encloses all the memory that reins gives an agent, so that none of it is ever taken for the person's words. */
export const MEMORY_TAG = 'reins-memory';

const LIMIT = { lines: 200, bytes: 25 * 1024 };
const OPENING = `<${MEMORY_TAG}>\nNotes that the user approved in earlier sessions. Follow them unless told otherwise.`;
const CLOSING = `</${MEMORY_TAG}>`;

const CUT = '(There is more. Run "reins memory context --private" now to read it all.)';
/** Of a client's limit, this is left for what else a session starts with. */
const RESERVED_CHARACTERS = 1000;

const leftOutLine = (count: number): string => `(${count} more did not fit. Read them with: reins memory list --all)`;

export const entryOf = (note: Note): string =>
  `- ${wordsOf(note)
    .replace(/^[-*] (?!.*\n)/, '')
    .replace(/\n+/g, '\n  ')}`.replace(/<(?=\/?reins-memory)/gi, '‹');

/** Whole notes, within the limits. Preferences come before failures, and otherwise the order is kept. */
export function contextOf<N extends Note>(notes: N[]): { text: string; included: N[]; omitted: N[] } {
  const frame = [OPENING, leftOutLine(notes.length), CLOSING, ''].join('\n');
  let lines = LIMIT.lines - frame.split('\n').length;
  let bytes = LIMIT.bytes - Buffer.byteLength(frame);
  const included: N[] = [];
  const omitted: N[] = [];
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

export const sharedInForce = (notes: Note[], now: number): Note[] =>
  inForce(
    notes.filter(({ target }) => isShared(target)),
    now,
  );

/** The private ones in force. Instruction files carry the shared ones, and with them the words of a shared guard. */
export function privateInForce(notes: Note[], now: number): Note[] {
  const shared = sharedInForce(notes, now);
  const isCarried = ({ kind, body, fields }: Note): boolean =>
    shared.some((one) => [kind, one.kind].includes('guard') && (one.body === body || one.name === fields.enforces));
  return inForce(
    notes.filter((note) => !isShared(note.target) || isExpired(note, now)),
    now,
  ).filter((note) => !isCarried(note));
}

/** Drops whole lines from the end, but for the last, which closes the notes. */
export function within(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const ending = `\n${CUT}${text.slice(text.lastIndexOf('\n')).slice(0, 100)}`;
  return text.slice(0, text.lastIndexOf('\n', limit - ending.length)) + ending;
}

/** What the hook says of these notes, to a client that takes at most `limit` characters. */
export const hookText = (notes: Note[], now: number, limit = Infinity): string =>
  within(contextOf(privateInForce(notes, now)).text, limit - RESERVED_CHARACTERS);

/** The text that a session starts with: the private notes that apply here. Empty if there are none. */
export function privateNotesText(context: Place & Pick<Context, 'now'>, limit = Infinity): string {
  return hookText(notesFor(context, projectAt(context.cwd, context.env)), context.now(), limit);
}
