import { lstatSync } from 'node:fs';
import { resolve } from 'node:path';
import { isMissing } from '../../base/files.ts';
import { plural } from '../../base/text.ts';
import type { Removal } from '../model.ts';
import type { CarriedPath } from '../rules/state.ts';
import { isFolder, isGuessed, type Root } from '../store/root.ts';
import { shown } from '../values.ts';
import { originLine, some } from '../wording.ts';
import { fileOf } from './citation.ts';
import { filesBelow, MOST_UNITS } from './scope.ts';

export type PhantomClaim = Pick<Removal, 'phantomVerification' | 'phantomPath'> & { pathsChecked: string[] };

/** A path that cannot be looked at is not thereby shown to be absent. */
function mayExist(path: string): boolean {
  try {
    lstatSync(path);
    return true;
  } catch (error) {
    return !isMissing(error);
  }
}

/** Line numbers, backslashes or stray spaces must not make a real file look absent. Nor must a list. */
const spellings = (path: string): string[] => [
  path,
  ...[path, ...path.split(/[,;]\s+/)].map((part) => fileOf(part.replaceAll('\\', '/'))),
];

function globPartAsPattern(part: string): string {
  if (part === '**/') return '(?:.*/)?';
  return part.startsWith('*') ? '[^/]*' : `\\${part}`;
}

/** What is at a path, or the first file that fits it if it has a `*`. */
function presentAt(path: string): string | undefined {
  if (mayExist(path)) return path;
  const folder = path.replace(/[^/]*\*.*/, '');
  if (folder === path || !isFolder(folder)) return undefined;
  const pattern = path.replace(/\*\*\/|\*+|[^\w/]/g, globPartAsPattern);
  const fits = new RegExp(`^${pattern}(?:/|$)`);
  return filesBelow(folder, MOST_UNITS).find((file) => fits.test(file));
}

/** Each path that a unit has had, and how it first came by it. */
function originsOf(carried: readonly CarriedPath[], stored: string): Map<string, string> {
  const origins = new Map<string, string>();
  for (const { path, op, pass } of carried) {
    const article = op === 'unit-edit' ? 'a' : 'the';
    if (path && !origins.has(path)) origins.set(path, `set by ${article} ${op} in pass ${pass}`);
  }
  if (stored && !origins.has(stored)) origins.set(stored, 'held by units.json');
  return origins;
}

/**
 * Checks the claim that a unit never existed against every path that it has had, and returns what to record, or
 * why it is refused. `stored` is the path that units.json holds for it.
 */
export function checkPhantom(
  id: string,
  carried: readonly CarriedPath[],
  stored: string,
  root: Root,
): PhantomClaim | string {
  const { project, projectFrom } = root;
  const origins = originsOf(carried, stored);

  for (const [path, origin] of origins) {
    const found = spellings(path)
      .map((spelling) => presentAt(resolve(project, spelling)))
      .find(Boolean);
    if (found)
      return `unit "${id}" is claimed phantom, but a path that it has carried exists: ${found} (${origin}). Grade it.`;
  }
  if (origins.size && (isGuessed(projectFrom) || !isFolder(project))) {
    const doubt = isGuessed(projectFrom) ? `was ${originLine(projectFrom)}` : 'is gone';
    return (
      `unit "${id}" is claimed phantom, and none of its ${plural(origins.size, 'path')} (${some([...origins.keys()].map(shown))}) ` +
      `resolves under ${project}. That proves nothing, because this root ${doubt}. Grade the unit, or start again with --project.`
    );
  }
  const pathsChecked = [...new Set([...origins.keys()].map((path) => resolve(project, path)))];
  const stayed = pathsChecked.length === 1 && carried.every(({ op, path }) => path && op !== 'unit-edit');
  return {
    phantomVerification: stayed ? 'verified-missing' : 'unverified',
    phantomPath: stayed ? (pathsChecked[0] ?? null) : null,
    pathsChecked,
  };
}
