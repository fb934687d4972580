import { statSync } from 'node:fs';
import { join } from 'node:path';
import { isSystemError } from '../base/errors.ts';
import { listFolder } from '../base/files.ts';

// What counts as a page of the map and as a script. The commands and the compiled instructions must agree on it.

export const isMarkdown = (path: string): boolean => /\.(?:md|markdown)$/i.test(path);

const visibleIn = (folder: string): ReturnType<typeof listFolder> =>
  listFolder(folder)
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .sort((a, b) => (a.name < b.name ? -1 : 1));

/** The Markdown under a folder, from there: each folder's README, its other pages, its subfolders. No link is followed. */
export function* pagesIn(folder: string, prefix = ''): Generator<string> {
  const entries = visibleIn(join(folder, prefix));
  const pages = entries.filter((entry) => entry.isFile() && isMarkdown(entry.name)).map(({ name }) => name);
  const isIndex = (name: string): number => Number(/^readme\./i.test(name));
  for (const name of pages.sort((a, b) => isIndex(b) - isIndex(a))) yield prefix + name;
  for (const entry of entries) if (entry.isDirectory()) yield* pagesIn(folder, `${prefix}${entry.name}/`);
}

function isExecutable(path: string): boolean {
  try {
    const stats = statSync(path);
    return stats.isFile() && (stats.mode & 0o100) > 0;
  } catch (error) {
    if (isSystemError(error)) return false; // A link that leads nowhere.
    throw error;
  }
}

/** The names of the executable files in a folder. */
export const scriptsIn = (folder: string): string[] =>
  visibleIn(folder).flatMap(({ name }) => (isExecutable(join(folder, name)) ? name : []));
