import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../base/hash.ts';
import type { Repository } from '../../git/repository.ts';

const STATUS = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--ignore-submodules=none'];

/**
 * The same for two runs only if they saw the same files, apart from ignored ones. An uncommitted file counts by its
 * size and time, so that none is read. Null if that cannot be told.
 */
export async function fingerprintOf(repository: Repository): Promise<string | null> {
  const [tree, status] = await Promise.all([
    repository.askSoon(['rev-parse', 'HEAD^{tree}']),
    repository.askSoon(STATUS),
  ]);
  if (tree === null || status === null) return null;
  const parts = [tree];
  for (const path of status.split('\0').flatMap((entry) => entry.slice(3) || [])) {
    const stats = lstatSync(join(repository.root, path), { throwIfNoEntry: false });
    // Another repository, whose own changes do not show here.
    if (stats?.isDirectory()) return null;
    parts.push(`${path} ${stats?.size} ${stats?.ctimeMs}`);
  }
  return sha256(parts.join('\0'));
}
