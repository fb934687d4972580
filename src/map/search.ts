import type { Context } from '../base/context.ts';
import { failed } from '../base/errors.ts';
import type { Outcome, Style } from '../base/operation.ts';
import { lineAround } from '../base/text.ts';
import { openRepository } from '../git/repository.ts';
import { noMap, openMap, textOf } from './pages.ts';
import { describe, type Page, showing } from './reading.ts';

const PAGES_SHOWN = 20;
const LINES_SHOWN = 3;

interface Match extends Page {
  /** Those with the most of the words first. */
  lines: { line: number; text: string }[];
}

interface Result extends Outcome {
  dir: string;
  /** How many pages there were to search. */
  searched: number;
  pages: Match[];
}

const folded = (text: string): string => text.normalize().toLowerCase();

export async function run({ query }: { query: string[] }, context: Context): Promise<Result> {
  const words = folded(query.join(' ')).split(/\s+/).filter(Boolean);
  if (!words.length) throw failed('usage', 'Give a word to look for.', 'reins map search --help');
  const hits = (text: string): string[] => words.filter((word) => folded(text).includes(word));
  const map = await openMap(openRepository(context));
  const pages = map.names.flatMap((name): Match[] => {
    const text = textOf(map, name);
    if (hits(`${name}\n${text}`).length < words.length) return [];
    const lines = text
      .split('\n')
      .map((source, at) => ({ line: at + 1, source, found: hits(source) }))
      .filter(({ found }) => found.length)
      .sort((a, b) => b.found.length - a.found.length)
      .map(({ line, source, found }) => ({
        line,
        text: lineAround(source, folded(source).indexOf(found[0] ?? ''), 160),
      }));
    return [{ ...describe(map, name, text), lines }];
  });
  const named = ({ name, title, description }: Match): number => hits(`${name} ${title} ${description}`).length;
  pages.sort((a, b) => named(b) - named(a) || b.lines.length - a.lines.length);
  return { dir: map.dir, searched: map.names.length, pages, warnings: map.warnings, next: showing(pages[0]) };
}

export function render({ dir, searched, pages }: Result, { bold, dim }: Style): string {
  if (!pages.length) return searched ? 'No page has all of those words.' : noMap(dir);
  const entries = pages
    .slice(0, PAGES_SHOWN)
    .map(({ name, title, lines }) =>
      [
        `${bold(name)}  ${title}`.trimEnd(),
        ...lines.slice(0, LINES_SHOWN).map(({ line, text }) => `  ${dim(`${line}:`)} ${text}`),
        ...(lines.length > LINES_SHOWN ? [dim(`  and ${lines.length - LINES_SHOWN} more`)] : []),
      ].join('\n'),
    );
  if (pages.length > PAGES_SHOWN) entries.push(`${pages.length - PAGES_SHOWN} more are left out. --json lists all.`);
  return entries.join('\n\n');
}
