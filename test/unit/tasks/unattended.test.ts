import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOBS, project } from '../../support/tasks.ts';

const CHECKPOINT = '[checkpoints.db]\npaths = ["db/"]\nquestion = "Reversible?"\n';

test('no next step answers a checkpoint, so following them in turn lands nothing under a grant', async () => {
  const shop = project(JOBS + CHECKPOINT);
  const path = await shop.task('one', { 'db/1.sql': 'drop' });
  await shop.must('grant --yes', path);
  expect((await shop.ask('done', path)).next.command).toBe('reins checkpoints');
  expect((await shop.must('checkpoints', path)).next.command).toBe('git diff main...');
  expect(shop.git(['diff', '--name-only', 'main...'], path)).toBe('db/1.sql');
});

test('grant says whether it covers the task as that stands', async () => {
  const shop = project(JOBS + CHECKPOINT);
  await shop.proved('ready');
  expect(await shop.must('grant ready --yes')).toMatchObject({
    authority: 'task',
    next: { command: 'reins land ready' },
  });
  const path = await shop.task('unmet', { 'db/1.sql': 'drop' });
  expect((await shop.text('grant --yes', path)).stdout).toContain('Once it is proved');
  await shop.must('done --unmet db --why Lossy', path);
  expect((await shop.text('grant --yes', path)).stdout).toContain(
    'No grant covers it as it stands:\n  The checkpoint db is unmet.',
  );
  expect((await shop.text('status', path)).stdout).toContain('Its grant does not cover that.');
});

test('land --dry-run neither queues nor lands', async () => {
  const shop = project();
  const before = shop.tip();
  const path = await shop.proved('one');
  expect((await shop.text('land one --dry-run')).stdout).toContain('would wait in the queue');
  await shop.must('grant one --yes');
  expect(await shop.must('land one --dry-run')).toMatchObject({
    landed: false,
    preview: expect.stringContaining('would land on main'),
    next: { command: 'reins land one' },
  });
  expect(await shop.must('status', path)).toMatchObject({ queued: null, authority: 'task' });
  expect(shop.tip()).toBe(before);
});

const SETTINGS = `# ${'x'.repeat(5000)}\n[repository]\ntrunk = "release"\n[project]\nrecord_logbook = false\n${JOBS}`;

test.each([
  ['missing', null],
  ['empty', ''],
  ['half written', SETTINGS.slice(0, 4096)],
])("the main checkout's settings still count while Git rewrites them, and they are %s", async (_, content) => {
  const shop = project(SETTINGS);
  shop.git(['branch', 'release']);
  const path = await shop.task('one', { 'one.txt': 'one' });
  const lock = shop.write(join(shop.repo, '.git/index.lock'), '');
  if (content === null) rmSync(join(shop.repo, 'reins.toml'));
  else shop.put(shop.repo, { 'reins.toml': content });
  shop.commit(path, { 'reins.toml': JOBS });
  expect(await shop.must('status', path)).toMatchObject({ trunk: 'release' });
  expect(await shop.must('patterns', path)).toMatchObject({ recording: false });
  // With no lock, it is the person's own edit.
  rmSync(lock);
  expect(await shop.must('status', path)).toMatchObject({ trunk: 'main' });
});
