import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { isSystemError } from '../base/errors.ts';
import { listFolder } from '../base/files.ts';
import { shortHash } from '../base/hash.ts';
import { dataHome } from '../base/locations.ts';
import { findCheckout } from '../git/git.ts';

/** Looking changes these, or no view depends on them. */
const IGNORED = /\.(?:lock|tmp)$|^(?:index|logs|locks|revisions|hooks|tmp)$/;

/** The name, size and time of each file in a folder, and in those `depth` below it. */
function marksIn(folder: string, depth: number): string[] {
  try {
    return listFolder(folder).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (IGNORED.test(entry.name)) return [];
      if (entry.isDirectory()) return depth ? marksIn(path, depth - 1) : [];
      const stats = statSync(path, { throwIfNoEntry: false });
      return `${path} ${stats?.size} ${stats?.mtimeMs}`;
    });
  } catch (error) {
    if (isSystemError(error)) return [];
    throw error;
  }
}

/** Where commands keep what the page shows, and how deep. */
function watched(context: Context): [folder: string, depth: number][] {
  const checkout = findCheckout(context.cwd);
  const root = checkout?.root ?? context.cwd;
  const inGit = checkout ? ['refs/heads', 'reins', 'worktrees'].map((name) => join(checkout.commonDir, name)) : [];
  const records = [dataHome(context), join(root, 'reins/memory'), join(root, '.ponder'), ...inGit];
  // The instruction files are at the top.
  return [[root, 0], ...records.map((folder): [string, number] => [folder, 3])];
}

/** Changes whenever a command changes something that the page shows. It opens no file, so the page can ask often. */
export const pulseOf = (context: Context): string =>
  shortHash(
    watched(context)
      .flatMap(([folder, depth]) => marksIn(folder, depth))
      .join('\n'),
    16,
  );
