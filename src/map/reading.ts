import { posix, relative, resolve } from 'node:path';
import { failed } from '../base/errors.ts';
import { table } from '../base/layout.ts';
import type { Implementation, Outcome } from '../base/operation.ts';
import { didYouMean } from '../base/suggest.ts';
import { clip, oneLine, plural, shellWord } from '../base/text.ts';
import { openRepository } from '../git/repository.ts';
import { frontMatterOf } from './front-matter.ts';
import { outlineOf } from './markdown.ts';
import { fileOf, isInUnderscoreFolder, noMap, openMap, type ProjectMap, textOf } from './pages.ts';

const MOST_LISTED = 200;
/** The title is looked for this far into a page. */
const OPENING = 4096;

export interface Page {
  /** From the map's folder. */
  name: string;
  path: string;
  title: string;
  description: string;
  published: boolean;
}

export function describe(map: ProjectMap, name: string, text: string): Page {
  const { title, description, publish, body } = frontMatterOf(text);
  return {
    name,
    path: fileOf(map, name),
    title: title || outlineOf(body.slice(0, OPENING)).heading,
    description,
    published: publish && !isInUnderscoreFolder(name),
  };
}

export const showing = (page: Page | undefined): string | null =>
  page ? `reins map show ${page.name.startsWith('-') ? '-- ' : ''}${shellWord(page.name)}` : null;

export const list: Implementation<object, Outcome & { dir: string; pages: Page[] }> = {
  async run(_, context) {
    const map = await openMap(openRepository(context));
    const pages = map.names.map((name) => describe(map, name, textOf(map, name)));
    return { dir: map.dir, pages, warnings: map.warnings, next: showing(pages[0]) };
  },
  render({ dir, pages }, { bold }) {
    if (!pages.length) return noMap(dir);
    const rows = pages
      .slice(0, MOST_LISTED)
      .map(({ name, title, description, published }) => [
        name,
        clip([title, description].filter(Boolean).join(': '), 120) + (published ? '' : ' (unpublished)'),
      ]);
    const cut =
      pages.length > MOST_LISTED ? [`${pages.length - MOST_LISTED} more are left out. --json lists all.`] : [];
    return [bold(`${plural(pages.length, 'page')} in ${dir}/`), ...table(rows), ...cut].join('\n');
  },
};

const stem = (name: string): string => name.replace(/\.(?:md|markdown)$/i, '');
const folded = (name: string): string => stem(name).normalize().toLowerCase();

/** By its path from the map, the project or the working folder; or else by the end of its path. */
function choose(map: ProjectMap, given: string, cwd: string): string {
  const { names, dir, repository } = map;
  const folder = resolve(repository.root, dir);
  const paths = [folder, repository.root, cwd].map((base) => relative(folder, resolve(base, given)));
  const wanted = paths.flatMap((path) => [path, posix.join(path, 'README')]).map(folded);
  const exact = paths.find((path) => names.includes(path));
  const near = wanted.map((path) => names.find((name) => folded(name) === path)).find(Boolean);
  const ending = names.filter((name) => folded(name).endsWith(`/${folded(given)}`));
  const chosen = exact ?? near ?? (ending.length === 1 ? ending[0] : undefined);
  if (chosen) return chosen;
  if (ending.length)
    throw failed('ambiguous_page', `"${given}" could be ${clip(ending.join(' or '), 400)}.`, 'reins map');
  if (!names.length) throw failed('no_such_page', noMap(dir));
  const hint = didYouMean(stem(given), names.map(stem));
  throw failed('no_such_page', `The map has no page "${oneLine(given)}".${hint}`, 'reins map');
}

export const show: Implementation<{ page: string }, Outcome & { page: Page; text: string }> = {
  async run({ page }, context) {
    const map = await openMap(openRepository(context));
    const name = choose(map, page, context.cwd);
    const text = textOf(map, name);
    return { page: describe(map, name, text), text, warnings: map.warnings, next: null };
  },
  render: ({ text }) => text.trimEnd(),
};
