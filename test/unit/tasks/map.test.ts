import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOBS, project } from '../../support/tasks.ts';

const MAP = {
  'reins/map/billing/refunds.md':
    '---\ntitle: Refunds\ndescription: When money goes back.\n---\nThe limit is 30 days.\n',
  'reins/map/billing/README.md': '# Billing\n\nA refund has a LIMIT.\n결제는 센트 단위입니다.\n',
  'reins/map/README.md': '```\n# Not this\n```\n# The `shop`\n',
  'reins/map/draft.md': '---\npublish: false\n---\n# Draft \x1b[31m\n',
  'reins/map/_private/keys.md': '# Keys\n',
  'reins/map/picture.png': '',
};

const names = ({ pages }): string[] => pages.map(({ name }) => name);

test('map lists the pages in reading order, from any folder', async () => {
  const shop = project(JOBS, MAP);
  const { pages, next } = await shop.must('map', join(shop.repo, 'reins'));
  expect(pages.map(({ name, title, published }) => [name, title.slice(0, 8), published])).toEqual([
    ['README.md', 'The shop', true],
    ['draft.md', 'Draft \x1b[', false],
    ['_private/keys.md', 'Keys', false],
    ['billing/README.md', 'Billing', true],
    ['billing/refunds.md', 'Refunds', true],
  ]);
  expect(next.command).toBe('reins map show README.md');
  expect((await shop.text('map')).stdout).toMatch(/Draft +\(unpublished\)\n.*Refunds: When money goes back\./s);
});

test('map show takes a page by any of its names, and nothing that is not a page', async () => {
  const shop = project(JOBS, { ...MAP, 'secret.md': 'No.', 'reins/map/a/x.md': '', 'reins/map/b/x.md': '' });
  symlinkSync('../../secret.md', join(shop.repo, 'reins/map/link.md'));
  for (const name of ['billing/refunds', 'Refunds', 'reins/map/billing/refunds.md'])
    expect((await shop.must(['map', 'show', name])).text).toBe(MAP['reins/map/billing/refunds.md']);
  expect((await shop.must('map show billing/')).page.name).toBe('billing/README.md');
  for (const name of ['../../secret.md', 'link'])
    expect(await shop.ask(['map', 'show', name])).toMatchObject({ status: 1, error: 'no_such_page' });
  expect((await shop.ask('map show x')).detail).toBe('"x" could be a/x.md or b/x.md.');
});

test('map search wants every word, and puts a page that is named for one first', async () => {
  const shop = project(JOBS, MAP);
  const found = await shop.must('map search limit REFUND');
  expect(names(found)).toEqual(['billing/refunds.md', 'billing/README.md']);
  expect(found.pages[1].lines).toEqual([{ line: 3, text: 'A refund has a LIMIT.' }]);
  expect(names(await shop.must(['map', 'search', '결제'.normalize('NFD')]))).toEqual(['billing/README.md']);
  expect(names(await shop.must('map search limit .*'))).toEqual([]);
  expect((await shop.ask('map search')).error).toBe('usage');
});

test('map export holds only what is surely published, and replaces no file unasked', async () => {
  const shop = project(JOBS, {
    ...MAP,
    'reins/map/build/ignored.md': '# Mine\n',
    'reins/map/unsure.md': '---\npublish: false\ntitle: a: b\n---\n',
  });
  const { pages, text, warnings } = await shop.must('map export');
  expect(pages).toEqual(['README.md', 'billing/README.md', 'billing/refunds.md']);
  expect(text).toMatch(/<!-- reins\/map\/billing\/refunds.md -->\n\n# Refunds\n\nThe limit is 30 days.\n$/);
  expect(warnings).toEqual([expect.stringContaining('unsure.md was left out')]);
  expect(await shop.ask('map export app.txt')).toMatchObject({ status: 2, error: 'file_exists' });
  expect(shop.read(shop.repo, 'app.txt')).toBe('one\n');
  await shop.must('map export app.txt --overwrite');
  expect(shop.read(shop.repo, 'app.txt')).toBe(text);
});

test('without a map there is nothing to fail; a link is followed only within the project', async () => {
  const shop = project(JOBS, { 'docs/a.md': '# A\n' });
  for (const command of ['map', 'map check', 'map search a'])
    expect(await shop.text(command)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('There is no map') });
  mkdirSync(join(shop.repo, 'reins'));
  symlinkSync('../docs', join(shop.repo, 'reins/map'));
  expect(await shop.must('map check')).toMatchObject({ dir: 'docs', pages: 1 });
  symlinkSync(shop.home, join(shop.repo, 'away'));
  shop.put(shop.repo, { 'reins.toml': '[map]\ndir = "away"\n' });
  expect((await shop.ask('map')).error).toBe('bad_link');
});
