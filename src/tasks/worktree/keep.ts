import { copyFileSync, existsSync, linkSync, lstatSync, readlinkSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { failed, isSystemError, messageOf } from '../../base/errors.ts';
import { listFolder, makePrivateFolder } from '../../base/files.ts';
import { KEPT_FILES } from '../../config/task-ownership.ts';
import { findCheckout } from '../../git/git.ts';
import { Repository } from '../../git/repository.ts';
import { pathLines } from '../../git/status.ts';
import { setOf } from '../../shell/words.ts';
import { ignoredChanges } from './ignored.ts';
import { submodulePaths } from './provision.ts';

// What no commit holds and no command makes again outlives its worktree. In doubt, a file is kept.

const DEPENDENCIES_AND_CACHES = setOf(`
  node_modules bower_components .pnpm-store __pycache__ .tox .nox .gradle .dart_tool Pods .next .nuxt .svelte-kit
  .turbo .parcel-cache .nyc_output .eslintcache .coverage .DS_Store
`);
const COMPILED = /\.(?:py[co]|o|class|tsbuildinfo|egg-info)$/;
/** A cache and a virtual environment say what they are. */
const MARKERS = ['CACHEDIR.TAG', 'pyvenv.cfg'];
/** These names mean build output only for a folder that is ignored as a whole. */
const OUTPUT = setOf('build _build .build dist target obj coverage htmlcov vendor');
/** Kept even among build output. */
const DATA = /^\.env(?:\.|$)|\.(?:env|db|sqlite3?)(?:-wal|-journal)?$/;

function worthKeeping(root: string, path: string, inOutput: boolean): string[] {
  const [name, full] = [basename(path), join(root, path)];
  const stats = lstatSync(full, { throwIfNoEntry: false });
  if (!stats || DEPENDENCIES_AND_CACHES.has(name) || COMPILED.test(name)) return [];
  if (!stats.isDirectory())
    return (stats.isFile() || stats.isSymbolicLink()) && (!inOutput || DATA.test(name)) ? [path] : [];
  if (MARKERS.some((marker) => existsSync(join(full, marker)))) return [];
  return listFolder(full).flatMap((entry) => worthKeeping(root, join(path, entry.name), inOutput));
}

function copy(from: string, to: string): void {
  makePrivateFolder(dirname(to));
  try {
    // A second name takes no time or room, whatever the size.
    if (lstatSync(from).isSymbolicLink()) symlinkSync(readlinkSync(from), to);
    else linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
}

/** Copies `paths` out of a folder that is about to go, and leaves that as it is. Returns warnings. */
export function keepFiles(home: Repository, id: string, root: string, paths: string[], now: number): string[] {
  const name = join(home.commonDir, KEPT_FILES, `${new Date(now).toISOString().replace(/[-:.]/g, '')}-${id}`);
  let folder = name;
  for (let count = 2; existsSync(folder); count++) folder = `${name}-${count}`;
  try {
    const kept = paths.filter((path) => {
      const files = worthKeeping(root, path, path.endsWith('/') && OUTPUT.has(basename(path)));
      for (const file of files) copy(join(root, file), join(folder, file));
      return files.length > 0;
    });
    return kept.length ? [`Files of ${id} that no commit holds are kept in ${folder}:${pathLines(kept)}`] : [];
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw failed(
      'not_kept',
      `${root} has files that no commit holds and that could not be copied. Move or delete them first. ${messageOf(error)}`,
    );
  }
}

function ignoredWithSubmodules(worktree: Repository): string[] {
  const inner = submodulePaths(worktree).flatMap((path) => {
    const checkout = findCheckout(join(worktree.root, path));
    if (!checkout || checkout.root === worktree.root) return [];
    return ignoredWithSubmodules(new Repository(checkout, worktree.env)).map((name) => `${path}/${name}`);
  });
  return [...ignoredChanges(worktree), ...inner];
}

/** Keeps the ignored files that are not as set-up made them. Returns warnings. */
export const keepIgnored = (worktree: Repository, id: string, now: number): string[] =>
  keepFiles(worktree, id, worktree.root, ignoredWithSubmodules(worktree), now);
