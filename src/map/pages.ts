import { join, relative } from 'node:path';
import { failed } from '../base/errors.ts';
import { MIB, readText } from '../base/files.ts';
import { plural } from '../base/text.ts';
import { readSettings } from '../config/config.ts';
import { PATHS } from '../config/ownership.ts';
import { realPath } from '../git/git.ts';
import { isWithin } from '../git/project.ts';
import { pagesIn } from '../git/project-files.ts';
import type { Repository } from '../git/repository.ts';

const MOST_PAGES = 10_000;
export const PAGE_LIMIT = 2 * MIB;

export interface ProjectMap {
  repository: Repository;
  /** From the top of the project, after any symbolic link. */
  dir: string;
  /** The pages, from `dir`. None if the project keeps no map. */
  names: string[];
  warnings: string[];
}

export async function openMap(repository: Repository): Promise<ProjectMap> {
  const { root } = repository;
  const { settings, warnings } = await readSettings(root, 'map');
  const given = settings.dir ?? PATHS.map;
  const folder = realPath(join(root, given));
  if (!isWithin(folder, root))
    throw failed('bad_link', `${given} links to a place outside the project, so it cannot be the map.`);
  const names: string[] = [];
  for (const name of pagesIn(folder))
    if (names.push(name) > MOST_PAGES)
      throw failed('too_large', `${given} has more than the limit of ${plural(MOST_PAGES, 'page')}.`);
  return { repository, dir: relative(root, folder), names, warnings };
}

/** As Git knows it. */
export const pathOf = ({ dir }: ProjectMap, name: string): string => join(dir, name);

export const fileOf = (map: ProjectMap, name: string): string => join(map.repository.root, pathOf(map, name));

export const textOf = (map: ProjectMap, name: string): string => readText(fileOf(map, name), PAGE_LIMIT) ?? '';

/** Working notes, which are neither checked nor exported. */
export const isInUnderscoreFolder = (name: string): boolean => /(?:^|\/)_[^/]*\//.test(name);

export const noMap = (dir: string): string => `There is no map. Any Markdown under ${dir}/ makes one.`;
