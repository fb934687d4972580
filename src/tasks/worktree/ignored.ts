import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { listFolder } from '../../base/files.ts';
import { StateFile } from '../../base/state-file.ts';
import { TASK_STATE } from '../../config/task-ownership.ts';
import type { Repository } from '../../git/repository.ts';

// Ignored files are in no commit, and set-up makes again only those that it made.

const BASELINE = new StateFile(v.object({ paths: v.array(v.tuple([v.string(), v.string()])) }), { disposable: true });

/** An ignored folder is one entry, which changes when something is added to it or taken from it. */
const survey = (worktree: Repository): [path: string, stamp: string][] =>
  worktree
    .list(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'])
    // Git also names a folder that is not ignored itself but holds only what is.
    .filter((path, index, all) => !(path.endsWith('/') && all[index + 1]?.startsWith(path)))
    .map((path) => {
      const stats = lstatSync(join(worktree.root, path), { throwIfNoEntry: false });
      return [path, `${stats?.size}:${stats?.mtimeMs}`];
    });

export const saveBaseline = (worktree: Repository): void =>
  BASELINE.write(worktree.own(TASK_STATE.baseline), { paths: survey(worktree) });

const hasEntryAfter = (folder: string, time: number): boolean =>
  listFolder(folder).some((entry) => {
    const path = join(folder, entry.name);
    const changed = lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0;
    return changed > time || (entry.isDirectory() && hasEntryAfter(path, time));
  });

export function ignoredChanges(worktree: Repository): string[] {
  const file = worktree.own(TASK_STATE.baseline);
  const baseline = new Map(BASELINE.read(file)?.paths);
  const since = lstatSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0;
  // A folder's own stamp does not show what was written further down.
  const isSame = (path: string, stamp: string): boolean =>
    baseline.get(path) === stamp && !(path.endsWith('/') && hasEntryAfter(join(worktree.root, path), since));
  return survey(worktree).flatMap(([path, stamp]) => (isSame(path, stamp) ? [] : path));
}
