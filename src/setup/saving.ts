import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import type { Draft } from './draft.ts';

export const hashOf = (content: string | Buffer): string =>
  createHash('sha256').update(content).digest('hex').slice(0, 16);

/** Keeps a copy of a file that is about to be replaced, and returns its path. */
export function saveCopy(draft: Draft, path: string, what: string): string | null {
  const bytes = draft.bytes(path);
  if (!bytes) return null;
  // Named by its content, so that a second edit never replaces the first. Not `.md`, so that no agent loads it.
  const copy = `${draft.scope.saved}/${posix.basename(path)}.${hashOf(bytes).slice(0, 8)}.txt`;
  draft.write(copy, bytes, { what, incidental: true });
  return copy;
}

/** The same for a file that was edited by hand, with a warning that names the copy. */
export function saveEdit(draft: Draft, path: string, advice: string): void {
  const copy = saveCopy(draft, path, `a hand edit of ${path}`);
  if (copy) draft.warn(`${path} was edited by hand. The edit is saved as ${copy}. ${advice}`.trim());
}
