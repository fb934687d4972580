import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { finding, ponderBox, seeded, sourceOf, unit, unitDelete } from '../../support/ponder.ts';

const TWICE = 'save() {\n  return null;\n}\nfind() {\n    return null;\n}\n';

test.each([
  ['one is fixed', 2, TWICE.replace('return null', 'throw error'), { changed: [{ id: 'f-0001' }], moved: [] }],
  ['the first moves', 2, `\n${TWICE}`, { changed: [], moved: [{ drift: [{ now: 'src/a.js:3' }] }] }],
  ['the second moves', 5, `\n${TWICE}`, { changed: [], moved: [{ drift: [{ now: 'src/a.js:6' }] }] }],
])('a line that a file has twice is not taken for its twin when %s', async (_, line, after, expected) => {
  const shop = ponderBox();
  await shop.begin();
  shop.put('src/a.js', TWICE);
  await shop.feed('units', [unit('a')]);
  await shop.feed('grade', [finding('a', { evidence: [`src/a.js:${line}`], quote: 'return null;' })]);
  shop.put('src/a.js', after);
  expect((await shop.must('status')).evidence).toMatchObject(expected);
  expect((await shop.text('status')).stdout).toMatch(/f-0001 - src\/a.js:\d (?:has changed|is now at)/);
});

test('the next pass, and the stop, warn of open findings whose code has changed', async () => {
  const shop = await seeded();
  await shop.revise();
  await shop.decide('continue');
  shop.put('src/b.js', 'rewritten();\n');
  const warnings = [expect.stringContaining('1 open finding has changed or gone: f-0002.')];
  expect(await shop.must('predict --churn 0 --claim x')).toMatchObject({ warnings });
  await shop.must('deliberate --skip --why Quiet.');
  await shop.revise();
  expect((await shop.decide('stop')).warnings).toEqual(expect.arrayContaining(warnings));
});

test('a follow-up takes the units that were never graded, even if one was deleted', async () => {
  const shop = await seeded({ findings: [finding('a')] });
  await shop.feed('delta', [unitDelete('u.c')]);
  await shop.must('abort --why enough');
  await shop.must('start --follow-up audit --slug again');
  await shop.must('predict --churn 0.5 --claim x');
  expect((await shop.must('units --changed')).units.map(({ id }) => id)).toEqual(['u.b', 'u.c']);
});

test('after a move out of its folder, a follow-up says which path is gone', async () => {
  const shop = await seeded();
  await shop.must('abort --why enough');
  renameSync(join(shop.repo, 'src/a.js'), join(shop.repo, 'z.js'));
  expect((await shop.ask('start --follow-up audit')).detail).toContain('are gone: "src/a.js"');
});

async function followUp(shop, earlier, slug) {
  await shop.must('abort --why enough');
  await shop.must(`start --follow-up ${earlier} --slug ${slug}`);
  await shop.must('predict --churn 0.5 --claim x');
  const { units } = await shop.must('units --changed');
  await shop.feed(
    'grade',
    units.map(({ id }) => finding('a', { unit: id, evidence: [], quote: null })),
  );
  return units.map(({ path }) => path);
}

test('a follow-up takes new and renamed files, and none that the audit passed over', async () => {
  const shop = ponderBox();
  for (const path of ['src/skipped.js', 'src/vendor/x.js']) shop.put(path, 'x\n');
  await shop.seed();
  renameSync(join(shop.repo, 'src/a.js'), join(shop.repo, 'src/z.js'));
  for (const path of ['src/deep/new.js', 'src/vendor/y.js', 'elsewhere.js']) shop.put(path, 'x\n');
  expect(await followUp(shop, 'audit', 'second')).toEqual(['src/deep/new.js', 'src/z.js']);
  shop.put('src/later.js', 'x\n');
  expect(await followUp(shop, 'second', 'third')).toEqual(['src/later.js']);
});

test.each(['--scan .', '--diff HEAD'])('a follow-up finds a new file anywhere in %s', async (scope) => {
  const shop = ponderBox();
  shop.git(['commit', '-q', '--allow-empty', '-m', 'Begin']);
  await shop.begin();
  const { units } = await shop.must(`units ${scope}`);
  await shop.feed(
    'grade',
    units.map(({ id }) => finding('a', { unit: id })),
  );
  shop.put('lib/new.js', 'x\n');
  expect(await followUp(shop, 'audit', 'second')).toEqual(['lib/new.js']);
});

test('a unit that is a part of a file is watched by that file', async () => {
  const shop = await seeded({ names: ['a'], units: [{ id: 'u.a', path: 'src/a.js#a' }] });
  await shop.must('abort --why enough');
  shop.put('src/a.js', `${sourceOf('a')}more();\n`);
  expect((await shop.ask('start --follow-up audit')).exit).toBe(0);
});

const GUARDED = 'if ok:\n    log()\n    charge()\n';
const DEDENTED = GUARDED.replace('    charge', 'charge');

test.each([
  ['a.py:3', DEDENTED, 1, 0],
  ['a.yml:1-3', DEDENTED, 1, 0],
  ['Makefile', GUARDED.replaceAll('    ', '\t'), 1, 0],
  ['a.py:2-3', `\n${DEDENTED}`, 1, 0],
  ['a.py:2-3', `\n${GUARDED}`, 0, 1],
  ['a.py:1-3', GUARDED.replaceAll('\n', ' \r\n'), 0, 0],
  ['a.ts:3', DEDENTED, 0, 0],
])('indentation counts where it has meaning: %s as %j', async (place, after, changed, moved) => {
  const shop = ponderBox();
  const [path] = place.split(':');
  shop.put(path, GUARDED);
  await shop.seed({ names: ['a'], findings: [finding('a', { evidence: [place], quote: 'charge()' })] });
  shop.put(path, after);
  const { evidence } = await shop.must('status');
  expect([evidence.changed.length, evidence.moved.length]).toEqual([changed, moved]);
});
