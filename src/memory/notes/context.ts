import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { contextOf } from '../../notes/context.ts';
import { isShared, noteWarnings } from '../../notes/notes.ts';
import { deliveriesHere, shortfalls } from '../delivery.ts';
import { type NoteView, viewOf } from './find.ts';

interface Result extends Outcome {
  text: string;
  notes: NoteView[];
  /** The paths of the notes that did not fit. */
  omitted: string[];
}

export async function run(input: { private: boolean }, context: Context): Promise<Result> {
  const now = context.now();
  const deliveries = await deliveriesHere(context);
  const wanted = deliveries.notes.filter(({ due, target }) => due && !(input.private && isShared(target)));
  const { text, included, omitted } = contextOf(wanted);
  const amiss = shortfalls(deliveries).map(({ text: said, command }) => `${said} Run: ${command}`);
  const cut = `${plural(omitted.length, 'note')} did not fit in 200 lines and 25 KiB. Shorten or expire some.`;
  return {
    text,
    notes: included.map((note) => ({ ...viewOf(note, now), toldTo: note.toldTo })),
    omitted: omitted.map(({ path }) => path),
    warnings: [...noteWarnings(deliveries.notes), ...(omitted.length ? [cut] : []), ...amiss],
    next: null,
  };
}

export const render = ({ text }: Result): string => text;
