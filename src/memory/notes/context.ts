import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { projectAt } from '../../git/project.ts';
import { contextOf, privateInForce } from '../../notes/context.ts';
import { inForce, notesFor, noteWarnings } from '../../notes/notes.ts';
import { type NoteView, viewOf } from './find.ts';

interface Result extends Outcome {
  text: string;
  notes: NoteView[];
  /** The paths of the notes that did not fit. */
  omitted: string[];
}

export function run(input: { private: boolean }, context: Context): Result {
  const now = context.now();
  const all = notesFor(context, projectAt(context.cwd, context.env));
  const { text, included, omitted } = contextOf((input.private ? privateInForce : inForce)(all, now));
  const cut = `${plural(omitted.length, 'note')} did not fit in 200 lines and 25 KiB. Shorten or expire some.`;
  return {
    text,
    notes: included.map((note) => viewOf(note, now)),
    omitted: omitted.map(({ path }) => path),
    warnings: [...noteWarnings(all), ...(omitted.length ? [cut] : [])],
    next: null,
  };
}

export const render = ({ text }: Result): string => text;
