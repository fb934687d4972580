import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openRepository } from '../../../src/git/repository.ts';
import { retiredPaths, saveRetired } from '../../../src/tasks/worktree/records.ts';
import { saveRecovery } from '../../../src/tasks/worktree/recovery.ts';
import { JOBS, person, project, RESOURCE } from '../../support/tasks.ts';

const DAY = 86_400_000;

test('list says where each task stands, and leaves out worktrees that reins did not make', async () => {
  const shop = project();
  await shop.task('empty');
  await shop.proved('proved');
  await shop.task('unproved', { a: '' });
  await shop.ask('done', await shop.task('failed', { broken: '' }));
  shop.put(await shop.task('uncommitted'), { a: '' });
  rmSync(await shop.task('missing'), { recursive: true });
  shop.git(['worktree', 'add', '-q', '-b', 'agent/theirs', `${shop.repo}.worktrees/theirs`]);
  const { tasks, next } = await shop.must('worktree list');
  expect(tasks.map(({ state }) => state)).toEqual(['empty', 'failed', 'missing', 'proved', 'uncommitted', 'unproved']);
  expect(tasks.every(({ id, state }) => id === state)).toBe(true);
  expect([new Set(tasks.map(({ port }) => port)).size, next.command]).toEqual([6, 'reins accept proved']);
  expect((await shop.ask('worktree drop theirs --force --yes')).error).toBe('unknown_task');
  expect((await shop.ask('worktree drop --force --yes', `${shop.repo}.worktrees/theirs`)).error).toBe('no_task');
});

test('park keeps the branch and the wording, and start takes them up without the Proof', async () => {
  const shop = project(JOBS + RESOURCE);
  const { path } = await shop.must('start --name a --title Title --brief Brief');
  shop.put(path, { 'a.txt': '' });
  expect((await shop.ask('worktree park', path)).error).toBe('dirty_tree');
  const commit = shop.commit(path, {});
  await shop.must('done', path);
  shop.put(path, { '.env': 'only copy' });
  expect((await shop.ask('worktree park', path)).error).toBe('confirmation_required');
  rmSync(join(path, '.env'));
  await shop.must('worktree park', path);
  expect(shop.traces()).toEqual(['a.json', 'refs/heads/agent/a']);

  expect(await shop.must('start --name a --from agent/a')).toMatchObject({
    path,
    commit,
    title: 'Title',
    brief: 'Brief',
    resumed: true,
  });
  expect((await shop.ask('accept --yes', path)).error).toBe('no_proof');
  await shop.must('worktree park a');
  expect(await shop.must('start --name b --from agent/a')).toMatchObject({ commit, title: 'Title' });
  expect((await shop.must('worktree list')).tasks).toMatchObject([{ id: 'b' }]);
});

test('a forced drop saves commits and staged, modified, hidden and untracked work', async () => {
  const shop = project(JOBS + RESOURCE, { 'hidden.txt': '' });
  const path = await shop.task('a', { 'committed.txt': '1' });
  expect(await shop.ask('worktree drop --yes', path)).toMatchObject({ status: 2, error: 'unlanded_work', unlanded: 1 });
  shop.put(path, { 'app.txt': 'staged', 'build/forced': '5' });
  shop.git(['add', '--force', 'app.txt', 'build/forced'], path);
  shop.git(['update-index', '--assume-unchanged', 'hidden.txt'], path);
  shop.put(path, { 'app.txt': '2', 'new/é.txt': '3', 'hidden.txt': '4' });
  shop.git(['config', 'commit.gpgSign', 'true']);
  expect((await shop.ask('worktree drop --force', path)).error).toBe('confirmation_required');
  const { recovery } = shop.json(['worktree', 'drop', '--force', '--yes'], { cwd: path });
  expect([shop.traces(), shop.git(['show', `${recovery}^2:app.txt`])]).toEqual([[], 'staged']);
  await shop.must(`start --name a --from ${recovery}`);
  expect(
    ['committed.txt', 'app.txt', 'new/é.txt', 'hidden.txt', 'build/forced']
      .map((name) => shop.read(path, name))
      .join(''),
  ).toBe('12345');
});

test('drop stops for work that appears during the prompt, a lock, a nested repository, or a ref that cannot be saved', async () => {
  const shop = project();
  const path = await shop.task('a');
  const terminal = person(true, () => shop.put(path, { late: '' }));
  expect((await shop.ask('worktree drop a', shop.repo, { terminal })).error).toBe('unlanded_work');
  const forced = async () => (await shop.ask('worktree drop a --force --yes')).error;
  shop.git(['worktree', 'lock', path]);
  expect(await forced()).toBe('worktree_locked');
  shop.git(['worktree', 'unlock', path]);
  shop.git(['clone', '-q', shop.repo, 'inner'], path);
  expect(await forced()).toBe('nested_work');
  rmSync(join(path, 'inner'), { recursive: true });
  shop.hook('reference-transaction', 'exit 1');
  expect([await forced(), existsSync(join(path, 'late'))]).toEqual(['git_failed', true]);
});

test('drop deletes no branch once the worktree is on another, and drops a parked task', async () => {
  const shop = project();
  shop.git(['switch', '-qc', 'theirs'], await shop.task('a'));
  await shop.must('worktree drop a --yes');
  await shop.task('b', { b: '' });
  await shop.must('worktree park b');
  const { recovery } = await shop.must('worktree drop agent/b --force --yes');
  expect(shop.refs('refs/heads')).toEqual(['refs/heads/agent/a', 'refs/heads/main', 'refs/heads/theirs']);
  expect(shop.git(['log', '-1', '--format=%s', recovery])).toBe('Change b');
});

test('the newest 32 recovery refs stay, and 256 removed paths for 90 days', async () => {
  const shop = project();
  const [repository, commit] = [openRepository({ cwd: shop.repo, env: shop.env }), shop.tip()];
  shop.git(['update-ref', 'refs/reins/recovery/0-mine', commit]);
  const refs = [];
  for (let index = 0; index < 34; index++) refs.push(await saveRecovery(repository, 'a', commit, index));
  expect(shop.refs('refs/reins')).toEqual(['refs/reins/recovery/0-mine', ...refs.slice(2)]);
  for (let index = 0; index < 258; index++)
    saveRetired(repository, { id: 'a', path: `/gone/${index}`, landed: null }, 0);
  expect([89, 91].map((days) => retiredPaths(repository, days * DAY).length)).toEqual([256, 0]);
});

test('prune removes merged and vanished tasks of its own, and nothing else', async () => {
  const shop = project(JOBS + RESOURCE);
  await shop.task('merged', { a: '' });
  shop.put(await shop.task('dirty', { b: '' }), { draft: '' });
  shop.git(['merge', '-q', 'agent/merged', 'agent/dirty']);
  await shop.task('new');
  rmSync(await shop.task('vanished', { c: '' }), { recursive: true });
  for (const name of ['theirs', 'unplugged'])
    shop.git(['worktree', 'add', '-q', '-b', `agent/${name}`, `${shop.repo}.worktrees/${name}`]);
  rmSync(`${shop.repo}.worktrees/unplugged`, { recursive: true });

  expect((await shop.ask('worktree prune')).error).toBe('confirmation_required');
  expect(await shop.must('worktree prune --yes')).toMatchObject({
    leftovers: [{ task: 'merged' }, { task: 'vanished' }],
    warnings: [expect.stringContaining('dirty stays')],
  });
  expect(shop.refs('refs/heads/agent').map((ref) => ref.split('/').pop())).toEqual([
    'dirty',
    'new',
    'theirs',
    'unplugged',
    'vanished',
  ]);
  expect(shop.resources()).toEqual(['shop-dirty-db.db', 'shop-new-db.db']);
  expect(shop.git(['worktree', 'list'])).toContain('unplugged');
  expect((await shop.must('start --name vanished')).resumed).toBe(true);
});

test("an orphaned resource is destroyed by its recorded command, among the task's files and never the main checkout's", async () => {
  const config = `${JOBS}[worktree.resources.db]\ncreate = "true"\ndestroy = "/bin/sh drop.sh @db@"\n[worktree.resources.kept]\ncreate = "true"\ndestroy = "false"\ngc = false\n`;
  const shop = project(config, { 'drop.sh': 'echo "$1 $PWD" >> "$HOME/runs"; /bin/rm app.txt' });
  const path = await shop.task('a');
  shop.git(['worktree', 'remove', path]);
  shop.commit(shop.repo, { 'reins.toml': JOBS });
  expect(await shop.must('worktree prune --yes')).toMatchObject({
    leftovers: [{ kind: 'resource' }],
    warnings: [expect.stringContaining('gc = false')],
  });
  expect([shop.runs(), shop.read(shop.repo, 'app.txt'), existsSync(path)]).toEqual([
    [`shop_a ${path}`],
    'one\n',
    false,
  ]);
});

test('a resource that will not be destroyed keeps its worktree, and after --force its record', async () => {
  const shop = project(`${JOBS}[worktree.resources.db]\ncreate = "true"\ndestroy = 'test -e "$HOME/up"'`);
  const path = await shop.task('a');
  expect([(await shop.ask('worktree drop a --yes')).error, existsSync(path)]).toEqual(['resource_failed', true]);
  await shop.must('worktree drop a --force --yes');
  expect([(await shop.ask('start --name a')).error, (await shop.ask('worktree prune --yes')).error]).toEqual([
    'name_taken',
    'prune_failed',
  ]);
  shop.write('up', '');
  await shop.must('worktree prune --yes');
  expect(shop.traces()).toEqual([]);
});

test('a path that reappears is pruned, unless it is a repository, large, changed since the preview or old', async () => {
  const shop = project();
  const paths = {};
  for (const name of ['cache', 'changed', 'large', 'repository']) {
    paths[name] = await shop.task(name);
    await shop.must(`worktree drop ${name} --yes`);
    shop.put(paths[name], { '.cache/x': '' });
  }
  shop.git(['init', '-q'], paths.repository);
  shop.put(paths.large, Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [index, ''])));
  expect((await shop.must('worktree prune --yes', shop.repo, { now: () => Date.now() + 91 * DAY })).leftovers).toEqual(
    [],
  );
  await shop.must('worktree prune', shop.repo, { terminal: person(true, () => shop.put(paths.changed, { work: '' })) });
  expect(Object.values(paths).map(existsSync)).toEqual([false, true, true, true]);
});

test('--contained parks a task whose commits another holds', async () => {
  const shop = project();
  await shop.task('a', { a: '' });
  shop.commit((await shop.must('start --name b --from agent/a')).path, { b: '' });
  expect((await shop.must('worktree prune --yes')).leftovers).toEqual([]);
  await shop.must('worktree prune --contained --yes');
  expect((await shop.must('worktree list')).tasks).toMatchObject([{ id: 'a', state: 'parked' }, { id: 'b' }]);
});

test('uninstall refuses while a task or a resource remains', async () => {
  const shop = project(JOBS + RESOURCE);
  await shop.must('setup --agents codex --yes');
  shop.commit(shop.repo, {});
  const path = await shop.task('a');
  expect((await shop.ask('uninstall --yes')).error).toBe('worktrees_remain');
  shop.git(['worktree', 'remove', '--force', path]);
  expect((await shop.ask('uninstall --yes')).error).toBe('resources_remain');
  await shop.must('worktree prune --yes');
  await shop.must('uninstall --yes');
  expect(existsSync(join(shop.repo, '.git/reins'))).toBe(false);
});
