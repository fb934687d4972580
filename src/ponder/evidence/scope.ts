import { existsSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import type { Env } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { listFolder } from '../../base/files.ts';
import { findCheckout, git } from '../../git/git.ts';
import { isFolder } from '../store/root.ts';
import { shown } from '../values.ts';
import { STORE } from '../vocabulary.ts';
import { fileOf } from './citation.ts';

// Which files an inventory has to cover. All paths are from the project root, with forward slashes.

export const MOST_UNITS = 50_000;

const NEVER_UNITS = new Set(['.git', '.hg', '.svn', STORE, 'node_modules', '.DS_Store']);

export const fromRoot = (root: string, path: string): string =>
  relative(root, resolve(root, path.replaceAll('\\', '/')))
    .split(sep)
    .join('/')
    .normalize('NFC');

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The files below a folder, by absolute path, until there are more than `most`. Links to folders are not followed. */
export function filesBelow(folder: string, most: number): string[] {
  const files: string[] = [];
  const folders = [folder];
  for (const parent of folders) {
    for (const entry of listFolder(parent).filter(({ name }) => !NEVER_UNITS.has(name))) {
      const path = join(parent, entry.name);
      if (entry.isDirectory()) folders.push(path);
      else if (entry.isFile() || isFile(path)) files.push(path);
    }
    if (files.length > most) break;
  }
  return files.sort();
}

/** The files that Git names from `folder`. A submodule, which it names as one entry, gives all its files. */
function namedByGit(args: string[], folder: string, env: Env): string[] | undefined {
  return git(args, folder, env)
    ?.split('\0')
    .filter((name) => name && !name.split('/').some((part) => NEVER_UNITS.has(part)))
    .flatMap((name) => {
      const path = join(folder, name);
      if (isFolder(path)) return filesBelow(path, MOST_UNITS);
      // A name that is not UTF-8 cannot be opened, and is still a file to account for.
      return existsSync(path) || name.includes('\ufffd') ? path : [];
    });
}

const UNTRACKED = ['ls-files', '-z', '--others', '--exclude-standard'];

export function scanned(folder: string, root: string, env: Env): string[] {
  const path = resolve(root, folder);
  if (!isFolder(path))
    throw failed('bad_scope', `--scan takes a folder from the project root, and ${shown(path)} is not one.`);
  const known = findCheckout(path) ? namedByGit([...UNTRACKED, '--cached'], path, env) : undefined;
  // Git names nothing in a folder that it ignores, and that folder was asked for.
  return known?.length ? known : filesBelow(path, MOST_UNITS);
}

/** What this branch and its working tree have changed, so not what `ref` has gained since they parted. */
function changedSince(ref: string, root: string, env: Env): string[] {
  const commit = git(['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`], root, env);
  const base = commit && (git(['merge-base', commit, 'HEAD'], root, env) ?? commit);
  const changed =
    base && namedByGit(['diff', '--name-only', '--no-renames', '--relative', '-z', base, '--'], root, env);
  if (!changed) throw failed('bad_scope', `--diff needs a Git commit, and ${shown(ref)} names none in ${root}.`);
  return [...changed, ...(namedByGit(UNTRACKED, root, env) ?? [])];
}

export interface Scope {
  scan?: string[];
  diff?: string;
}

/** With both options, the changed files in the scanned folders. Null with neither. */
export function filesInScope({ scan, diff }: Scope, root: string, env: Env): string[] | null {
  const named = (paths: string[]) => new Set(paths.map((path) => relative(root, path).replaceAll(sep, '/')));
  const inFolders = scan && named(scan.flatMap((folder) => scanned(folder, root, env)));
  const changed = diff === undefined ? undefined : named(changedSince(diff, root, env));
  const candidates = changed ?? inFolders;
  if (!candidates) return null;
  const files = [...candidates].filter((file) => inFolders?.has(file) ?? true).sort();
  if (files.length > MOST_UNITS)
    throw failed('too_large', `That scope has more than the limit of ${MOST_UNITS} files.`);
  return files;
}

/** The files that none of `paths` names, either itself or by a folder above it. */
export function omittedFiles(files: string[], paths: string[], root: string): string[] {
  const covered = new Set(paths.flatMap((path) => [path, fileOf(path)]).map((path) => fromRoot(root, path)));
  return files.filter((file) => {
    const parts = file.normalize('NFC').split('/');
    return !parts.some((_, index) => covered.has(parts.slice(0, index + 1).join('/')));
  });
}
