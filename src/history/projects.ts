import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Env } from '../base/context.ts';
import { listFolder, readOptional } from '../base/files.ts';
import { sha256 } from '../base/hash.ts';
import { fields, string, tryParse } from '../base/json.ts';
import type { Place } from '../base/locations.ts';
import { remembering } from '../base/remembering.ts';
import type { Database } from '../base/sqlite.ts';
import { STATE } from '../config/ownership.ts';
import { TASK_STATE } from '../config/task-ownership.ts';
import { type Checkout, findCheckout, linkedWorktrees, mainCheckout, realPath } from '../git/git.ts';
import { isWithin, type Project, projectOfCheckout, remoteName } from '../git/project.ts';
import { holdingsOf } from './holdings.ts';
import { type Joined, joinStrays, type Repository, type Stray } from './joining.ts';
import { Moves } from './moves.ts';
import type { SourceRow } from './store.ts';

/** Whose a source is, where it began, and the top of that working tree. */
export interface Placement {
  project: Project;
  cwd: string | null;
  top: string | null;
}

const NOWHERE: Placement = { project: { name: 'unknown', root: null }, cwd: null, top: null };
/** The top of a worktree that a client or a person keeps inside the repository's own. */
const INNER_WORKTREE = /^[/\\](?:\.[\w-]+[/\\]|\.)?worktrees[/\\][^/\\]+/;

/** What a folder that history names is now. */
interface Folder {
  exists: boolean;
  /** The working tree that holds it, or would if it existed. */
  checkout: Checkout | null;
}

/** A recorded worktree, or the folder where tasks go by default, in which each subfolder is one. */
interface Worktree {
  folder: string;
  isParent: boolean;
  project: Project;
}

/** Where a repository has had worktrees: by Git's records, by ours of removed tasks, and where tasks go by default. */
function formerWorktrees({ checkout, project }: Repository): Worktree[] {
  const records = join(checkout.commonDir, STATE.folder, TASK_STATE.retired);
  const retired = listFolder(records).map(({ name }) => fields(tryParse(readOptional(join(records, name)))).path);
  const recorded = [...linkedWorktrees(checkout), ...retired.map(string).filter(isAbsolute)];
  return [
    ...recorded.map((folder) => ({ folder, isParent: false, project })),
    { folder: `${mainCheckout(checkout)}.worktrees`, isParent: true, project },
  ];
}

function inWorktree(cwd: string, worktrees: Worktree[]): Placement | undefined {
  const worktree = worktrees.find(({ folder }) => isWithin(cwd, folder));
  if (!worktree) return undefined;
  const { folder, isParent, project } = worktree;
  const [subfolder = ''] = (isParent && /^.[^/\\]+/.exec(cwd.slice(folder.length))) || [];
  return { project, cwd, top: folder + subfolder };
}

/** For a folder that is gone, and of which nothing else is known. */
function underAncestor(cwd: string, { checkout, project }: Repository): Placement {
  if (!isWithin(cwd, checkout.root)) return { project, cwd, top: cwd };
  const [inner = ''] = INNER_WORKTREE.exec(cwd.slice(checkout.root.length)) ?? [];
  return { project, cwd, top: checkout.root + inner };
}

/** The folders and repositories that history names, as they are now. Each is looked at once. */
class Disk {
  readonly #place: Place;
  readonly #folders = new Map<string, Folder>();
  /** By the top of each working tree. The one that reins runs in comes first. */
  readonly #repositories = new Map<string, Repository>();

  constructor(place: Place) {
    this.#place = place;
    this.folder(place.cwd);
  }

  folder(path: string): Folder {
    let folder = this.#folders.get(path);
    if (folder) return folder;
    folder = isAbsolute(path)
      ? { exists: existsSync(path), checkout: findCheckout(path) }
      : { exists: false, checkout: null };
    this.#folders.set(path, folder);
    if (folder.checkout) this.repository(folder.checkout);
    return folder;
  }

  repository(checkout: Checkout): Repository {
    const repository = this.#repositories.get(checkout.root) ?? {
      checkout,
      project: projectOfCheckout(checkout, this.#place.env),
      shownRemotes: new Set<string>(),
    };
    this.#repositories.set(checkout.root, repository);
    return repository;
  }

  noteRemote(checkout: Checkout, remote: string | null): void {
    if (remote) this.repository(checkout).shownRemotes.add(remote);
  }

  /** One for each repository, however many working trees it has. */
  repositories(): Repository[] {
    const firsts = new Map<string, Repository>();
    for (const repository of this.#repositories.values()) {
      const first = firsts.get(repository.checkout.commonDir) ?? repository;
      for (const remote of repository.shownRemotes) first.shownRemotes.add(remote);
      firsts.set(repository.checkout.commonDir, first);
    }
    return [...firsts.values()];
  }
}

/** Gives each source's first folder. One client records only a hash of it, which another source may explain. */
function folderFinder(place: Place, rows: SourceRow[]): (row: SourceRow) => string | null {
  let byHash: Map<string, string> | undefined;
  return ({ summary: { cwd, cwdHash } }) => {
    if (cwd || !cwdHash) return cwd;
    if (!byHash) {
      const folders = new Set([place.cwd, findCheckout(place.cwd)?.root, ...rows.map(({ summary }) => summary.cwd)]);
      byHash = new Map([...folders].flatMap((folder) => (folder ? [[sha256(folder), folder]] : [])));
    }
    return byHash.get(cwdHash) ?? null;
  };
}

/** By the folder alone: the repository that it is in, or would be in if it existed, or else its path. */
function byFolder(cwd: string, disk: Disk): Placement {
  const { exists, checkout } = disk.folder(cwd);
  if (!checkout) {
    const name = exists ? realPath(cwd) : cwd;
    return { project: { name, root: exists ? name : null }, cwd, top: cwd };
  }
  const repository = disk.repository(checkout);
  return exists ? { project: repository.project, cwd, top: checkout.root } : underAncestor(cwd, repository);
}

function byEvidence(strays: Stray[], disk: Disk, database: Database, env: Env): Map<Stray, Joined> {
  if (!strays.length) return new Map();
  const repositories = disk.repositories();
  const worktrees = repositories.flatMap(formerWorktrees);
  for (const stray of strays) stray.recorded ??= inWorktree(stray.cwd, worktrees);
  const rows = strays.map(({ row }) => row);
  const checkouts = repositories.map(({ checkout }) => checkout);
  return joinStrays(strays, repositories, holdingsOf(database, rows, checkouts, env));
}

/**
 * Says whose each source is. One whose folder is in a repository is that repository's. The others go by their remote,
 * a record of a removed worktree, what a repository holds of their work, the repository above, or else their path.
 */
export function placeSources(place: Place, database: Database, rows: SourceRow[]): (row: SourceRow) => Placement {
  const disk = new Disk(place);
  const folderOf = folderFinder(place, rows);
  const placementIn = remembering((folder) => byFolder(folder, disk));
  const moves = new Moves(place, (folder) => placementIn(folder).project);
  const placed = new Map<SourceRow, Placement>();
  const strays: Stray[] = [];
  const placeByFolder = (row: SourceRow, cwd: string): void => {
    const { exists, checkout } = disk.folder(cwd);
    const time = row.summary.created || row.summary.ended;
    const recorded = moves.formerOwner(cwd, checkout, time);
    placed.set(row, recorded ? { ...recorded, cwd } : placementIn(cwd));
    const remote = row.summary.remote && moves.presentName(remoteName(row.summary.remote), time);
    if (exists && checkout) disk.noteRemote(checkout, recorded ? null : remote);
    // A removed worktree often leaves its folder behind. The one that reins runs in is meant as a project.
    else if (cwd !== place.cwd) strays.push({ row, cwd, remote, exists, recorded });
  };
  for (const row of rows) {
    const cwd = folderOf(row);
    if (cwd) placeByFolder(row, cwd);
  }
  for (const [{ row, cwd }, { project, top }] of byEvidence(strays, disk, database, place.env)) {
    const before = placed.get(row);
    placed.set(row, { project, cwd, top: top ?? (before?.project.name === project.name ? before.top : cwd) });
  }
  return (row) => placed.get(row) ?? NOWHERE;
}
