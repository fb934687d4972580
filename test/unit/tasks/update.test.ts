import { expect, test } from 'vitest';
import { JOBS, project } from '../../support/tasks.ts';

const GENERATED = `${JOBS}[generated.index]\npaths = ["gen/"]\nrun = "echo parts/* > gen/index"\n`;
const FILES = { 'parts/m': '', 'gen/index': 'parts/m\n' };

test('update and accept regenerate a conflict that is only in generated files', async () => {
  const shop = project(GENERATED, FILES);
  const a = await shop.task('a', { 'parts/a': '', 'gen/index': 'parts/a parts/m\n' });
  const b = await shop.proved('b', { 'parts/b': '', 'gen/index': 'parts/b parts/m\n' });
  shop.commit(shop.repo, { 'parts/z': '', 'gen/index': 'parts/m parts/z\n' });
  shop.put(a, { 'scratch.txt': '' });
  expect(await shop.must('update', a)).toMatchObject({ merged: 1, regenerated: ['gen/index'] });
  expect([shop.git(['show', 'agent/a:gen/index']), shop.git(['status', '--porcelain'], a)]).toEqual([
    'parts/a parts/m parts/z',
    '?? scratch.txt',
  ]);
  expect(await shop.must('update', a)).toMatchObject({ merged: 0 });
  await shop.must('accept --yes', b);
  expect(shop.read(shop.repo, 'gen/index')).toBe('parts/b parts/m parts/z\n');
});

test('any other conflict changes nothing, and update finishes a merge that was resolved by hand', async () => {
  const shop = project(GENERATED, FILES);
  const path = await shop.proved('a', { 'app.txt': 'a\n', 'parts/a': '', 'gen/index': 'parts/a parts/m\n' });
  const before = shop.tip('agent/a');
  shop.commit(shop.repo, { 'app.txt': 'z\n', 'parts/z': '', 'gen/index': 'parts/m parts/z\n' });
  expect(await shop.ask('accept --yes', path)).toMatchObject({ error: 'merge_conflict', paths: ['app.txt'] });
  expect(await shop.ask('update', path)).toMatchObject({
    status: 1,
    paths: ['app.txt'],
    next: { command: 'git merge main' },
  });
  expect([shop.tip('agent/a'), shop.git(['status', '--porcelain'], path)]).toEqual([before, '']);

  expect(() => shop.git(['merge', 'main'], path)).toThrow();
  expect(await shop.ask('status', path)).toMatchObject({ operation: 'merge', next: { command: 'reins update' } });
  shop.put(path, { 'app.txt': 'az\n' });
  shop.git(['add', 'app.txt'], path);
  expect(await shop.must('update', path)).toMatchObject({ overlap: ['app.txt', 'gen/index'] });
  await shop.must('done', path);
  expect(await shop.must('accept --yes', path)).toMatchObject({ landings: [{ integrated: false }] });
});

test("it spares uncommitted and ignored files, and the person's merge settings do not change it", async () => {
  const shop = project();
  const path = await shop.task('a', { a: '' });
  shop.commit(shop.repo, { '.gitignore': '', '.env': 'theirs' });
  shop.git(['config', 'branch.agent/a.mergeOptions', '--squash']);
  shop.put(path, { 'app.txt': 'edited', '.env': 'mine' });
  expect(await shop.ask('update', path)).toMatchObject({ error: 'dirty_tree', paths: ['app.txt'] });
  shop.git(['checkout', 'app.txt'], path);
  expect(await shop.ask('update', path)).toMatchObject({ error: 'dirty_tree', paths: ['.env'] });
  shop.git(['clean', '-qfx'], path);
  await shop.must('update', path);
  expect(shop.tip('agent/a^2')).toBe(shop.tip());
});

test.each([[''], [' --generate']])(
  'two tasks that each add to the compiled instructions both land (setup%s)',
  async (mode) => {
    const shop = project(`${JOBS}[instructions]\nsources = ["one.md", "two.md"]\n`, {
      'one.md': '',
      'two.md': '',
      'AGENTS.md': 'Ours.\n',
    });
    await shop.must(`setup --agents codex --yes${mode}`);
    shop.commit(shop.repo, {});
    const paths = [await shop.task('one'), await shop.task('two')];
    for (const [index, name] of ['one', 'two'].entries()) {
      shop.put(paths[index], { [`${name}.md`]: `${shop.read(paths[index], `${name}.md`)}Rule ${name}.\n` });
      await shop.must('refresh', paths[index]);
      shop.commit(paths[index], {});
      await shop.must('done', paths[index]);
    }
    for (const path of paths) expect((await shop.must('accept --yes', path)).warnings).toEqual([]);
    expect(shop.read(shop.repo, 'AGENTS.md')).toMatch(/Ours\..*Rule one\..*Rule two\./s);
    expect(shop.git(['ls-files', 'reins/saved'])).toBe('');
  },
);

test.each([[''], [' --generate']])(
  'a line written by hand in compiled text is a real conflict (setup%s)',
  async (mode) => {
    const shop = project(`${JOBS}[instructions]\nsources = ["one.md"]\n`, { 'one.md': 'First.\n' });
    await shop.must(`setup --agents codex --yes${mode}`);
    shop.commit(shop.repo, {});
    const path = await shop.task('one');
    shop.put(path, { 'one.md': 'First.\nSecond.\n' });
    await shop.must('refresh', path);
    shop.commit(path, {});
    shop.commit(shop.repo, { 'AGENTS.md': shop.read(shop.repo, 'AGENTS.md').replace('First.', 'First.\nBy hand.') });
    expect(await shop.ask('update', path)).toMatchObject({ error: 'merge_conflict', paths: ['AGENTS.md'] });
    expect(shop.read(path, 'AGENTS.md')).toMatch(/=======\nBy hand\./);
    shop.put(path, { 'one.md': 'First.\nSecond.\nBy hand.\n' });
    shop.git(['-C', path, 'add', 'one.md']);
    expect((await shop.must('update', path)).regenerated).toEqual(['AGENTS.md']);
    expect(shop.read(path, 'AGENTS.md')).toContain('Second.\nBy hand.');
  },
);

test('a generated file with no command to make it again is a real conflict, though the merge driver hides it', async () => {
  const shop = project(`${JOBS}[generated.index]\npaths = ["gen/"]\n`, FILES);
  await shop.must('setup --agents codex --yes');
  shop.commit(shop.repo, {});
  const path = await shop.proved('a', { 'gen/index': 'a\n' });
  shop.commit(shop.repo, { 'gen/index': 'z\n' });
  expect(await shop.ask('accept --yes', path)).toMatchObject({ error: 'merge_conflict', paths: ['gen/index'] });
});
