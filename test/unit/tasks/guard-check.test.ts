import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOBS, project } from '../../support/tasks.ts';

const [PATH_NOTE, TEXT_NOTE] = ['reins/memory/guard-db.md', 'reins/memory/guard-log.md'];
const PATH_GUARD = { [PATH_NOTE]: '---\nguard: protect-path\nglob: db/**\n---\nMigrations are final.\n' };
const TEXT_GUARD = {
  [TEXT_NOTE]: '---\nguard: forbid-text\npattern: console\\.log\npaths: [src/**]\n---\nUse the logger.\n',
};
const TEN = 'line\n'.repeat(10);
const FILES = { 'db/1.sql': TEN, 'src/old.js': 'console.log(0);\n', 'tools/x.js': 'console.log(1);\n' };
const guarded = () => project(JOBS, { ...FILES, ...PATH_GUARD, ...TEXT_GUARD });

test('added lines are named with the reason, whatever their encoding or attributes, before any job runs', async () => {
  const shop = guarded();
  const path = await shop.task('a', {
    '.gitattributes': '* -diff\n',
    'src/old.js': 'console.log(0);\nok();\nconsole.log(2);\nconsole.log(3);\n',
    'src/é b.js': Buffer.from('\ufeffok();\r\nconsole.log(4);', 'utf16le'),
    'tools/y.js': 'console.log(5);\n',
  });
  for (const command of ['done', 'done --ci'])
    expect(await shop.ask(command, path)).toMatchObject({
      status: 1,
      error: 'guard_breached',
      detail: expect.stringContaining('\n  src/old.js:3\n  src/old.js:4\n  src/é b.js:2\nReason: Use the logger.'),
    });
  expect(shop.runs()).toEqual([]);
});

test.each([
  ['a deletion', ['rm', 'db/1.sql'], ['db/1.sql']],
  ['a move out of a protected folder', ['mv', 'db/1.sql', 'one.sql'], ['db/1.sql']],
  ['a move that brings forbidden text in', ['mv', 'tools/x.js', 'src/x.js'], ['src/x.js']],
  ['a move of text that was there already', ['mv', 'src/old.js', 'src/new.js'], undefined],
])('%s', async (_, args, paths) => {
  const shop = guarded();
  const path = await shop.task('a');
  shop.git(args, path);
  shop.commit(path, {});
  const result = await shop.ask('done', path);
  expect([result.ok, result.paths]).toEqual([!paths, paths]);
});

test('a branch cannot remove or disable a guard for itself, and its receipt says that it tries to for others', async () => {
  const shop = guarded();
  const path = await shop.task('a');
  rmSync(join(path, TEXT_NOTE));
  shop.commit(path, { [PATH_NOTE]: PATH_GUARD[PATH_NOTE].replace('glob', 'disabled: true\nglob') });
  expect((await shop.must('done', path)).proof.receipt.guards).toMatchObject({
    inForce: 2,
    changed: [PATH_NOTE, TEXT_NOTE],
  });
  shop.commit(path, { 'db/1.sql': 'x', 'src/a.js': 'console.log(1)' });
  expect((await shop.ask('done', path)).paths).toEqual(['db/1.sql', 'src/a.js']);
});

test('a guard that cannot load fails done until the branch mends it, and then applies', async () => {
  const shop = project(JOBS, { ...FILES, [TEXT_NOTE]: '---\nguard: forbid-text\npattern: console.log(\n---\nNo.\n' });
  const path = await shop.task('a', { 'a.txt': 'a' });
  expect(await shop.ask('done', path)).toMatchObject({
    error: 'bad_guard',
    detail: expect.stringContaining(TEXT_NOTE),
  });
  shop.commit(path, TEXT_GUARD);
  await shop.must('done', path);
  shop.commit(path, { 'src/a.js': 'console.log(1)' });
  expect((await shop.ask('done', path)).error).toBe('guard_breached');
});

test('a person allows one exact change, which then lands through a merge', async () => {
  const shop = guarded();
  const path = await shop.task('a', { 'db/1.sql': `first\n${TEN}` });
  expect((await shop.ask('done approve', path)).status).toBe(2);
  await shop.must('done approve --yes', path);
  await shop.must('done', path);
  shop.commit(path, { 'db/1.sql': `second\n${TEN}` });
  expect((await shop.ask('done', path)).error).toBe('guard_breached');
  await shop.must('done approve --yes', path, { env: { CLAUDECODE: '1' } });
  await shop.must('done', path);
  shop.commit(shop.repo, { 'db/1.sql': `${TEN}last\n` });
  await shop.must('accept --yes', path);
  expect((await shop.text('proof show')).stdout).toContain(`past the guard ${PATH_NOTE} (relayed by claude): db/1.sql`);
});

test.each([
  ['merged', false],
  ['fast-forwarded', true],
])('a Proof from before the guard does not let a breach be %s', async (_, stacked) => {
  const shop = project(JOBS, FILES);
  const path = await shop.task('a');
  const rule = stacked && shop.commit(path, PATH_GUARD);
  shop.commit(path, { 'db/1.sql': 'x' });
  await shop.must('done', path);
  if (stacked) shop.git(['merge', '--ff-only', rule]);
  else shop.commit(shop.repo, PATH_GUARD);
  const trunk = shop.tip();
  for (const command of ['accept --yes', 'proof verify', 'done'])
    expect([command, (await shop.ask(command, path)).error]).toEqual([command, 'guard_breached']);
  expect(shop.tip()).toBe(trunk);
  await shop.must('done approve --yes', path);
  await shop.must('done', path);
  expect((await shop.must('accept --yes', path)).landed).toBe(true);
});
