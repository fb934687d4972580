import { posix } from 'node:path';
import type { Context } from '../base/context.ts';
import { projectAt } from '../git/project.ts';
import type { Rulebook } from '../instructions/rulebook.ts';
import type { Proposal } from '../notes/proposals.ts';

/** What a guard came from. A written rule's `line` is null once its file no longer has those words. */
export type Origin =
  | { kind: 'written'; file: string; line: number | null }
  | { kind: 'failure' | 'preference' | 'finding' | 'agent' | 'manual' | 'import' };

/** Loaded when needed, because the inbox in a terminal has no use for a Markdown parser. */
export const rulebookHere = async (context: Context): Promise<Rulebook> =>
  (await import('../instructions/rulebook.ts')).readRules(projectAt(context.cwd, context.env).root, context);

/** The line is looked up by its words, because it may have moved since the guard was made. */
export function writtenOrigin({ file, id }: { file: string; id: string }, { rules }: Rulebook): Origin {
  return { kind: 'written', file, line: rules.find((rule) => rule.file === file && rule.id === id)?.line ?? null };
}

export function originOf({ written, source, enforces }: Proposal, book: Rulebook): Origin {
  if (written) return writtenOrigin(written, book);
  if (source === 'manual' || source === 'import') return { kind: source };
  if (source === 'homework') return { kind: 'finding' };
  if (enforces) return { kind: posix.basename(enforces).startsWith('failure') ? 'failure' : 'preference' };
  // Of the guards that code makes, only one against a failure can be without a note.
  return { kind: source === 'dream' ? 'failure' : 'agent' };
}
