import { existsSync, statSync } from 'node:fs';
import { pagesIn, scriptsIn } from '../base/project-files.ts';
import type { Installation } from './installation.ts';
import { personalAmong } from './personal.ts';

/** The optional files of a project. reins makes none of them, and mentions only those that are there. */
export const EXTRAS = ['brief', 'todo', 'map', 'scripts'] as const;
export type Extra = (typeof EXTRAS)[number];

/** Enough to find one that Git does not ignore, without walking a large map on every refresh. */
const SAMPLE = 20;

/** Files that show it to exist. An empty folder does not count, as a clone would not have it. */
function signsOf({ draft, layout }: Installation, extra: Extra): string[] {
  const path = layout[extra];
  if (!draft.reaches(path)) return [];
  const place = draft.locate(path);
  if (extra === 'brief' || extra === 'todo') return existsSync(place) && statSync(place).isFile() ? [path] : [];
  const found: string[] = [];
  for (const name of extra === 'map' ? pagesIn(place) : scriptsIn(place))
    if (found.push(`${path}/${name}`) === SAMPLE) break;
  return found;
}

/** The extras that a teammate has too, and those of `others` that Git ignores. One Git process answers both. */
export function survey(installation: Installation, others: string[] = []): { extras: Extra[]; ignored: string[] } {
  const signs = EXTRAS.map((extra) => signsOf(installation, extra));
  const ignored = personalAmong(installation, [...others, ...signs.flat()]);
  return { extras: EXTRAS.filter((_, at) => signs[at]?.some((path) => !ignored.includes(path))), ignored };
}
