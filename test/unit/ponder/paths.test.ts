import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ponderBox, seeded, sourceOf, unitAdd, unitDelete } from '../../support/ponder.ts';

test.each([
  ['src/a.js#total', 1],
  ['src/a.js::test_total', 1],
  ['src/*.js', 1],
  ['src/z.js, src/a.js', 1],
  ['**/a.js', 1],
  ['lib/*.js', 0],
  ['src/*.py', 0],
  ['src/z.js#total', 0],
])('a phantom claim about %j ends with exit code %i', async (path, exit) => {
  const shop = await seeded();
  const deltas = [unitAdd({ id: 'u.new', path }), unitDelete('u.new', { phantom: true })];
  expect((await shop.send('delta', deltas)).exit).toBe(exit);
});

test.runIf(process.platform === 'linux')('a file whose name is not UTF-8 is still in scope', async () => {
  const shop = ponderBox();
  await shop.begin();
  writeFileSync(Buffer.concat([Buffer.from(shop.repo), Buffer.from('/src/caf\xe9.js', 'latin1')]), '');
  expect(await shop.must('units --scan src')).toMatchObject({ count: 4, warnings: [expect.stringContaining('caf')] });
});

test('a report replaces an earlier one, and never a file under audit', async () => {
  const shop = await seeded();
  expect(await shop.ask('report --out ./src/a.js')).toMatchObject({ exit: 1, error: 'bad_output' });
  expect(readFileSync(join(shop.repo, 'src/a.js'), 'utf8')).toBe(sourceOf('a'));
  shop.put('audit.md', 'An earlier report.');
  await shop.must('report --out audit.md');
  expect(readFileSync(join(shop.repo, 'audit.md'), 'utf8')).toContain('# Audit of');
});

test("in a package of a monorepo, the repository's audit is pointed to, and not begun again", async () => {
  const shop = await seeded();
  shop.put('web/package.json', '{}');
  const cwd = join(shop.repo, 'web');
  const next = { phase: 'revise', command: expect.stringContaining(`--session audit --project ${shop.repo}`) };
  for (const line of ['status', 'judge --session audit'])
    expect(await shop.ask(line, { cwd })).toMatchObject({
      exit: 1,
      detail: expect.stringContaining('--project'),
      next,
    });
  expect(await shop.must('list', { cwd })).toMatchObject({ sessions: [], next });
});
