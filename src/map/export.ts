import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Context } from '../base/context.ts';
import { refused } from '../base/errors.ts';
import { writeAtomic } from '../base/files.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { plural, shellWord } from '../base/text.ts';
import { openRepository } from '../git/repository.ts';
import { frontMatterOf } from './front-matter.ts';
import { fileOf, isInUnderscoreFolder, noMap, openMap, pathOf, textOf } from './pages.ts';
import { Tree } from './tree.ts';

interface Input {
  file?: string;
  overwrite: boolean;
}

interface Result extends Outcome {
  /** The names of those that it holds. */
  pages: string[];
  /** One of these is null. */
  path: string | null;
  text: string | null;
}

export async function run({ file, overwrite }: Input, context: Context): Promise<Result> {
  const map = await openMap(openRepository(context));
  if (!map.names.length) throw refused('no_map', noMap(map.dir));
  const path = file ? resolve(context.cwd, file) : null;
  if (path && existsSync(path) && !overwrite)
    throw refused('file_exists', `${path} exists.`, `reins map export ${shellWord(path)} --overwrite`);

  const { warnings } = map;
  const shared = new Tree(map.repository).shared(map.names.map((name) => pathOf(map, name)));
  const pages = map.names.flatMap((name) => {
    const source = pathOf(map, name);
    if (isInUnderscoreFolder(name) || !shared.has(source) || fileOf(map, name) === path) return [];
    const { title, publish, body, fault } = frontMatterOf(textOf(map, name));
    if (fault) warnings.push(`${source} was left out. ${fault.problem}`);
    const rest = body.replace(/^\n+/, '').trimEnd();
    const heading = title && !rest.startsWith('# ') ? `# ${title}\n\n` : '';
    // The comment says what the page's relative links start from.
    return publish ? { name, text: `<!-- ${source.replaceAll('>', '%3E')} -->\n\n${heading}${rest}\n` } : [];
  });
  if (!pages.length) throw refused('no_map', `No page in ${map.dir}/ is published.`, 'reins map');
  const text = pages.map((page) => page.text).join('\n');
  if (path) writeAtomic(path, text, { shared: true });
  return { pages: pages.map(({ name }) => name), path, text: path ? null : text, warnings, next: null };
}

export const render = ({ pages, path, text }: Result, style: Style): string =>
  path ? `Wrote ${plural(pages.length, 'page')} to ${style.path(path)}.` : (text ?? '').trimEnd();
