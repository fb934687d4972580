import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import { writeAtomic } from '../../base/files.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { redact } from '../../base/redact.ts';
import { plural, shellWord } from '../../base/text.ts';
import { withMemory } from '../../notes/memory.ts';
import { allPrivateNotes } from '../../notes/notes.ts';
import { ARCHIVE_FORMAT, ARCHIVE_NAME, type Archive } from './archive.ts';

interface Result extends Outcome {
  path: string;
  notes: number;
  proposals: number;
}

export async function run(
  { file, overwrite }: { file: string; overwrite: boolean },
  context: Context,
): Promise<Result> {
  const path = resolve(context.cwd, file);
  if (existsSync(path) && !overwrite)
    throw refused('file_exists', `${path} exists.`, `reins memory export ${shellWord(file)} --overwrite`);
  const { all, proposals, warnings } = await withMemory(context, (memory) => ({
    all: allPrivateNotes(context),
    proposals: memory.proposals.filter(({ status }) => status !== 'withdrawn'),
    warnings: memory.warnings,
  }));
  const unread = all.filter(({ text, fault }) => !text && fault);
  const notes = all
    .filter((note) => !unread.includes(note))
    .map(({ target, text }) => ({ target, text: redact(text) }));
  const archive: Archive = { notes, proposals };
  writeAtomic(path, `${JSON.stringify({ format: ARCHIVE_NAME, v: ARCHIVE_FORMAT, ...archive }, null, 2)}\n`);
  return {
    path,
    notes: notes.length,
    proposals: proposals.length,
    warnings: [...warnings, ...unread.map((note) => `${note.path} was left out: ${note.fault}.`)],
    next: null,
  };
}

export const render = ({ path, notes, proposals }: Result, style: Style): string =>
  `Wrote ${plural(notes, 'note')} and ${plural(proposals, 'proposal')} to ${style.path(path)}.\nIt quotes your sessions, so keep it out of a repository.`;
