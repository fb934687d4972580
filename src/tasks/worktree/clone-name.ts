import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import * as v from 'valibot';
import { isSystemError } from '../../base/errors.ts';
import { shortHash } from '../../base/hash.ts';
import { dataHome, type Place } from '../../base/locations.ts';
import { withLock } from '../../base/lock.ts';
import { isUnwritable } from '../../base/sqlite.ts';
import { StateFile } from '../../base/state-file.ts';
import { CLONE_NAMES } from '../../config/task-ownership.ts';
import type { Repository } from '../../git/repository.ts';
import type { TaskConfig } from '../config.ts';
import { idFor, slugOf } from './identity.ts';

const HOLDER = new StateFile(v.object({ commonDir: v.string() }), { disposable: true });

export const folderName = ({ root }: Repository): string => basename(root.replace(/\/?\.git$/, ''));

/** A project that names nothing after itself needs no record. */
const usesName = ({ worktree, repository }: TaskConfig): boolean =>
  Object.keys(worktree.resources ?? {}).length > 0 ||
  /@(?:project_slug|site|db)@/.test(JSON.stringify([worktree, repository]));

/**
 * What a new task's resources are named after. Databases and containers belong to the machine, so of several clones in
 * folders of one name, only the first to start a task uses that name bare.
 */
export async function cloneName(place: Place, home: Repository, config: TaskConfig): Promise<string> {
  const { commonDir } = home;
  const name = folderName(home);
  const path = join(dataHome(place), CLONE_NAMES, `${slugOf(name)}.json`);
  const holder = (): string | null => {
    const recorded = HOLDER.read(path)?.commonDir;
    return recorded && existsSync(join(recorded, 'HEAD')) ? recorded : null;
  };
  const claim = (): string => {
    if (!holder()) HOLDER.write(path, { commonDir });
    return holder() ?? commonDir;
  };
  let first = commonDir;
  try {
    const lock = join(dataHome(place), `${CLONE_NAMES}.lock`);
    first = holder() ?? (usesName(config) ? await withLock(lock, claim) : commonDir);
  } catch (error) {
    // A sandbox may keep the private records out of reach. That is no reason not to start a task.
    if (!isSystemError(error) && !isUnwritable(error)) throw error;
  }
  // The name is cut so that the hash is within the length of an id.
  return first === commonDir
    ? name
    : `${[...idFor(name)].slice(0, 40).join('') || 'project'}-${shortHash(commonDir, 6)}`;
}
