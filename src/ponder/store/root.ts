import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { failed } from '../../base/errors.ts';
import type { Place } from '../../base/locations.ts';
import { realPath } from '../../git/git.ts';
import type { Origin } from '../model.ts';
import { STORE } from '../vocabulary.ts';
import { originLine } from '../wording.ts';

const MARKERS = [
  '.git',
  '.hg',
  '.svn',
  'package.json',
  'go.mod',
  'Cargo.toml',
  'pyproject.toml',
  'deno.json',
  'deno.jsonc',
  'Gemfile',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
  'composer.json',
  'mix.exs',
];

/** The folder that an audit's paths start from. In a monorepo it may be one package of a reins project. */
export interface Root {
  project: string;
  projectFrom: Origin;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** A folder and those above it, nearest first. */
export const ancestry = (folder: string): string[] =>
  folder === dirname(folder) ? [folder] : [folder, ...ancestry(dirname(folder))];

function markerIn(folder: string): string | undefined {
  const marker = MARKERS.find((name) => existsSync(join(folder, name)));
  try {
    return marker ?? readdirSync(folder).find((name) => /.\.xc(?:odeproj|workspace)$/.test(name));
  } catch {
    return undefined; // A folder above the project may be closed to listing.
  }
}

export function resolveRoot(place: Place, explicit?: string): Root {
  const cwd = realPath(place.cwd);
  const root = (project: string, how: Origin['how'], marker: string | null = null): Root => ({
    project,
    projectFrom: { how, marker, cwd },
  });
  if (explicit !== undefined) {
    const project = realPath(resolve(cwd, explicit));
    if (!isFolder(project)) throw failed('no_such_project', `--project must name a folder, and ${project} is not one.`);
    return root(project, 'explicit');
  }
  const folders = ancestry(cwd);
  for (const folder of folders) {
    const marker = markerIn(folder);
    if (marker) return root(folder, 'marker', marker);
  }
  // The store in the home folder is the fallback for every project, and marks none.
  const adopted = folders.find((folder) => folder !== realPath(place.home) && isFolder(join(folder, STORE)));
  return adopted ? root(adopted, 'ponder') : root(cwd, 'cwd');
}

export const isGuessed = ({ how }: Origin): boolean => how === 'ponder' || how === 'cwd';

export function rootWarnings({ project, projectFrom }: Root): string[] {
  if (!isGuessed(projectFrom)) return [];
  return [
    `The project root ${project} was ${originLine(projectFrom)}. Phantom claims cannot be checked under it. ` +
      'If the subject lives elsewhere, start with --project PATH.',
  ];
}
