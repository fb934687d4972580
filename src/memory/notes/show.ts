import type { Context } from '../../base/context.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { readMemory } from '../../notes/memory.ts';
import { noteWarnings } from '../../notes/notes.ts';
import { findNote, type NoteView, viewOf } from './find.ts';
import { factsOf } from './list.ts';

interface Result extends Outcome {
  note: NoteView;
  /** The id of the proposal that last wrote it, which has the evidence. */
  proposal: string | null;
}

export async function run(input: { note: string }, context: Context): Promise<Result> {
  const note = await findNote(context, input.note);
  const { proposals, warnings } = await readMemory(context);
  const proposal = proposals.findLast(({ decision }) => decision?.note?.target === note.target)?.id ?? null;
  return {
    note: viewOf(note, context.now()),
    proposal,
    warnings: [...warnings, ...noteWarnings([note])],
    next: proposal && `reins review show ${proposal}`,
  };
}

export const render = ({ note }: Result, style: Style): string =>
  `${style.cyan(style.path(note.path))}\n${style.dim(factsOf(note, style, true))}\n\n${note.body}`;
