import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { usageFault } from '../../../src/cli/usage-fault.ts';
import { outlineOf } from '../../../src/map/markdown.ts';
import { ROOT } from '../../support/sandbox.ts';

const paths = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((one) => `docs/${one}`),
];
const outline = (page) => outlineOf(readFileSync(join(ROOT, page), 'utf8'));
const PAGES = new Map(paths.filter((path) => path.endsWith('.md')).map((page) => [page, outline(page)]));

function leadsSomewhere(link, page) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(join(ROOT, target))) return false;
  return !anchor || (PAGES.get(target) ?? outline(target)).anchors.has(anchor);
}

test('every link in the docs leads to a file, and to a heading that is there', () => {
  const dead = [...PAGES].flatMap(([page, { links }]) =>
    links
      .filter(({ text }) => !/^https?:/.test(text) && !leadsSomewhere(text, page))
      .map(({ line, text }) => `${page}:${line} ${text}`),
  );
  expect(dead).toEqual([]);
});

/** Up to a comment, a pipe or a redirection. */
function argumentsOf(line) {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g);
  const end = words.findIndex((word) => /^(?:[#|<>&\\]|2>)/.test(word));
  return words.slice(1, end === -1 ? undefined : end).map((word) => word.replace(/^(["'])(.*)\1$/, '$2'));
}

test('reins would accept every command line that the docs show', () => {
  const lines = [...PAGES.values()]
    .flatMap(({ fences }) => fences.filter(({ language }) => language === 'sh'))
    .flatMap(({ text }) => text.match(/^reins .*/gm) ?? []);
  expect(lines.length).toBeGreaterThan(100);
  expect(lines.flatMap((line) => usageFault(argumentsOf(line))?.concat(` In: ${line}`) ?? [])).toEqual([]);
});
