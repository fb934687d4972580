import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ifWritable } from '../base/errors.ts';
import { dataHome, type Place } from '../base/locations.ts';
import { git } from './git.ts';
import {
  allKnown,
  type Earlier,
  type Footing,
  footingOf,
  isInPlace,
  isTooNew,
  type KnownProject,
  readKnown,
  removeKnown,
  saveKnown,
} from './known-projects.ts';
import { type Project, projectAt } from './project.ts';
import { unrecordedMoves } from './unrecorded-moves.ts';

// Recognises a project under a new name or in a new folder. It only notes the change, since the hook before a tool
// call must not wait for a lock. The next command moves the records (src/projects), and until then both names count.

/** So far back, a commit is past rebasing, and Git finds it at once in the largest repository. */
const SETTLED_DEPTH = '--max-count=100';

const isRepository = ({ id, folderId }: Footing): boolean => id !== folderId;

export const settledCommit = (footing: Footing, { env }: Place): string | null =>
  (isRepository(footing) &&
    git(['rev-list', '--first-parent', SETTLED_DEPTH, 'HEAD'], footing.folder, env)?.split('\n').at(-1)) ||
  null;

function holds({ folder }: Footing, { commit }: KnownProject, { env }: Place): boolean {
  if (!commit || !/^[0-9a-f]+$/.test(commit)) return false;
  return git(['cat-file', '-e', commit], folder, { ...env, GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '' }) !== null;
}

/** Whether a project that reins has not met carries on a known one: cloned again, copied to another disk, or put under Git. */
function continues(name: string, footing: Footing, other: KnownProject, place: Place): boolean {
  if (other.id === footing.folderId) return true;
  const goesByPath = name === footing.folder && other.name === other.folder;
  if ((other.name !== name && !goesByPath) || isInPlace(other)) return false;
  if (other.name === name && other.folderId === footing.folderId) return true;
  if (!isRepository(other)) return other.name === name && !isRepository(footing);
  return holds(footing, other, place);
}

/** The project that was last in this folder. */
function lastOccupant(folder: string, projects: KnownProject[]): KnownProject | undefined {
  const leftAt = (project: KnownProject): number =>
    project.folder === folder ? Infinity : (project.earlier.findLast((one) => one.folder === folder)?.until ?? 0);
  return projects.filter(leftAt).sort((a, b) => leftAt(b) - leftAt(a) || b.born - a.born)[0];
}

function moved(before: KnownProject, name: string, footing: Footing, now: number): KnownProject {
  if (before.name === name && before.folder === footing.folder) return { ...before, ...footing };
  const earlier = [...before.earlier, { name: before.name, folder: before.folder, until: now }];
  const isAnothers = before.displaces !== null && before.name === before.folder;
  const pending = [...new Set([...before.pending, ...(isAnothers ? [] : [before.name])])];
  return { ...before, ...footing, name, earlier, pending };
}

function firstMet(name: string, footing: Footing, others: KnownProject[], place: Place, now: number): KnownProject {
  const isVacated = lastOccupant(footing.folder, others) !== undefined;
  const earlier = isVacated ? [] : unrecordedMoves(place, name, footing, now);
  // A second clone keeps its old origin when the first one's is changed, and has taken the records along.
  const wasShared = (one: Earlier): boolean => one.name === name && one.name !== one.folder && footing.born < one.until;
  const siblings = others.filter((other) => other.name !== name && other.earlier.some(wasShared));
  const pending = [...new Set([...earlier, ...siblings].map((one) => one.name))];
  return { ...footing, name, commit: null, earlier, pending, displaces: null };
}

function recognise(name: string, footing: Footing, place: Place, now: number): KnownProject {
  const all = allKnown(place);
  // Where the file system keeps no births, a new repository can get the inode of a deleted one.
  const isSame = (one: KnownProject): boolean =>
    one.id === footing.id && (footing.born > 0 || !one.commit || holds(footing, one, place));
  const before = all.find(isSame) ?? all.find((other) => continues(name, footing, other, place));
  const others = all.filter((other) => other !== before && other.id !== footing.id);
  const project = before ? moved(before, name, footing, now) : firstMet(name, footing, others, place, now);
  if (before?.folder !== footing.folder) {
    const occupant = lastOccupant(footing.folder, before ? [before, ...others] : others);
    project.displaces = occupant && occupant !== before ? occupant.id : null;
  }
  project.commit = settledCommit(footing, place);
  ifWritable(() => {
    saveKnown(place, project);
    if (before && before.id !== project.id) removeKnown(place, before);
  });
  return project;
}

/** The record of a project that is on this machine, brought up to date. When nothing has changed it costs one read. */
export function identify(place: Place, { name, root }: Project): KnownProject | null {
  if (!root || !existsSync(root)) return null;
  const footing = footingOf(root);
  const known = readKnown(place, footing.id);
  if (known?.name === name && known.folder === footing.folder) return known;
  // A stored record can pair a name with a checkout that is another project's by now.
  if (projectAt(root, place.env).name !== name || isTooNew(place, footing.id)) return null;
  // The disk's clock, since this is compared with when folders were made.
  return recognise(name, footing, place, Date.now());
}

/** Until there is something to keep with a project, reins makes no record of one. */
export const hasRecords = (place: Place): boolean =>
  ['local', 'memory/projects', 'proposals.jsonl', 'own', 'blocks.jsonl'].some((name) =>
    existsSync(join(dataHome(place), name)),
  );

/** The names under which the project's private records are now. Records only ever move to a later one. */
export function recordNames(place: Place, project: Project): string[] {
  const known = hasRecords(place) ? identify(place, project) : null;
  if (!known) return [project.name];
  const isAnothers = known.displaces !== null && known.name === known.folder;
  return [...known.pending.filter((name) => name !== known.name), ...(isAnothers ? [] : [known.name])];
}
