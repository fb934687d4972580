import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isMissing } from '../base/files.ts';
import type { Repository } from '../git/repository.ts';

function kindOf(path: string): 'folder' | 'file' | null {
  try {
    return lstatSync(path).isDirectory() ? 'folder' : 'file';
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
}

/**
 * The untracked files that checking out `added` would replace. Git protects most of them itself, but overwrites one
 * that is ignored without a word, and that may be somebody's only `.env`.
 */
export function filesInTheWay(worktree: Repository, added: string[]): string[] {
  const suspects = new Set<string>();
  for (const path of added) {
    if (kindOf(join(worktree.root, path))) suspects.add(path);
    else
      for (let folder = dirname(path); folder !== '.'; folder = dirname(folder))
        if (kindOf(join(worktree.root, folder)) === 'file') suspects.add(folder);
  }
  const paths = [...suspects];
  const found: string[] = [];
  for (let from = 0; from < paths.length; from += 500)
    found.push(
      ...worktree.list(['--literal-pathspecs', 'ls-files', '-z', '--others', '--', ...paths.slice(from, from + 500)]),
    );
  return found;
}
