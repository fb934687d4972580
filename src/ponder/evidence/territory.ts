import { posix, relative, resolve, sep } from 'node:path';
import type { Env } from '../../base/context.ts';
import { isSystemError, ReinsError } from '../../base/errors.ts';
import type { Territory } from '../model.ts';
import { isFolder } from '../store/root.ts';
import { fileOf } from './citation.ts';
import { filesInScope, fromRoot, omittedFiles, type Scope, scanned } from './scope.ts';

/** A folder or a ref may be gone by now, and then has no files. */
function ifThere(list: () => string[] | null): string[] {
  try {
    return list() ?? [];
  } catch (error) {
    if (error instanceof ReinsError || isSystemError(error)) return [];
    throw error;
  }
}

const filesIn = (folders: string[], root: string, env: Env): string[] =>
  folders
    .flatMap((folder) => ifThere(() => scanned(folder, root, env)))
    .map((file) => relative(root, file).replaceAll(sep, '/'));

/** `a`, `a/b` and `a/b/c` for `a/b/c`. */
const stepsTo = (path: string): string[] => path.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/'));

/** The scanned folders, or else the nearest folder that holds every unit. */
export function territoryOf(unitPaths: string[], { scan, diff }: Scope, root: string, env: Env): Territory {
  const paths = unitPaths.map((path) => fromRoot(root, fileOf(path))).filter((path) => !/^\.\.(?:\/|$)/.test(path));
  const parents = [...new Set(paths.map((path) => posix.dirname(path)))];
  const holdsAll = (folder: string): boolean => parents.every((parent) => `${parent}/`.startsWith(`${folder}/`));
  const inferred = parents.slice(0, 1).map((parent) => stepsTo(parent).findLast(holdsAll) ?? '.');
  const folders = scan?.map((folder) => fromRoot(root, folder) || '.') ?? inferred;
  const entered = new Set([...parents, ...folders].flatMap(stepsTo));
  const others = omittedFiles(filesIn(folders, root, env), unitPaths, root).map(
    (file) => stepsTo(file).find((step) => !entered.has(step)) ?? file,
  );
  return { folders, others: [...new Set(others)], diff, scanned: scan !== undefined };
}

/** For an inventory that recorded none: any file beside a unit may be new. */
export function guessedTerritory(unitPaths: string[], root: string, env: Env): Territory {
  const territory = territoryOf(unitPaths, {}, root, env);
  return { ...territory, others: territory.others.filter((path) => isFolder(resolve(root, path))) };
}

/** The files that are in a territory now, apart from those that its inventory passed over. */
export function filesOf({ folders, others, diff, scanned }: Territory, root: string, env: Env): string[] {
  const scope = { diff, scan: scanned ? folders : undefined };
  return [
    ...omittedFiles(filesIn(folders, root, env), others, root),
    ...(diff === undefined ? [] : ifThere(() => filesInScope(scope, root, env))),
  ];
}
