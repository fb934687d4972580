import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOBS, project, RESOURCE } from '../../support/tasks.ts';

const DROP = 'worktree drop --force --yes';
const LOCAL = ['-c', 'protocol.file.allow=always'];

function withSubmodule() {
  const shop = project();
  shop.env.PATH += ':/usr/bin:/bin'; // `git submodule` is a shell script.
  const library = join(shop.root, 'library');
  mkdirSync(library);
  shop.git(['init', '-q'], library);
  shop.commit(library, { 'lib.txt': 'one' });
  shop.git(['tag', 'v1'], library);
  shop.git([...LOCAL, 'submodule', 'add', '-q', library, 'lib']);
  shop.commit(shop.repo, {});
  return shop;
}

test("a submodule's commit that only a new tag holds stops a removal, and a cloned tag does not", async () => {
  const shop = withSubmodule();
  const [kept, clean] = [await shop.task('kept'), await shop.task('clean')];
  for (const task of [kept, clean]) shop.git([...LOCAL, 'submodule', 'update', '-q', '--init'], task);
  shop.commit(join(kept, 'lib'), { 'lib.txt': 'two' });
  shop.git(['tag', 'v2'], join(kept, 'lib'));
  shop.commit(kept, {});
  expect((await shop.ask(DROP, kept)).error).toBe('nested_work');
  expect((await shop.ask(DROP, clean)).dropped).toBe(true);
});

test('files in a submodule that was never filled stop a removal', async () => {
  const shop = withSubmodule();
  const task = await shop.task('a');
  shop.put(task, { 'lib/work.txt': 'mine' });
  expect((await shop.ask('worktree park', task)).error).toBe('nested_work');
});

test('so do an autostash, and a repository in an ignored folder', async () => {
  const shop = project(JOBS, { 'b.txt': 'one\n' });
  const [stashed, vendored] = [await shop.task('a', { 'app.txt': 'two\n' }), await shop.task('b')];
  shop.commit(shop.repo, { 'app.txt': 'three\n' });
  shop.put(stashed, { 'b.txt': 'mine\n' });
  expect(() => shop.git(['rebase', '--autostash', 'main'], stashed)).toThrow();
  shop.git(['init', '-q', 'build/dep'], vendored);
  shop.commit(join(vendored, 'build/dep'), { only: 'here' });
  for (const task of [stashed, vendored]) expect((await shop.ask(DROP, task)).error).toBe('nested_work');
});

test('park asks about a change deep in an ignored folder that set-up made', async () => {
  const shop = project(`${JOBS}[worktree]\nsetup.steps = '/bin/mkdir -p build/db; echo seed > build/db/x'\n`);
  const [changed, untouched] = [await shop.task('a'), await shop.task('b')];
  shop.put(changed, { 'build/db/x': 'mine' });
  expect((await shop.ask('worktree park', changed)).error).toBe('confirmation_required');
  expect((await shop.ask('worktree park', untouched)).parked).toBe(true);
});

const keptBy = (shop) => {
  const folder = join(shop.repo, '.git/reins-kept');
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
};

test.each(['accept a --yes', 'land a', 'worktree park a --yes', `${DROP} a`, 'worktree prune --yes'])(
  '%s keeps the ignored files that cannot be made again, and says where',
  async (command) => {
    const shop = project(JOBS, { '.gitignore': '.env\ndata/\nbuild/\nnode_modules/\nvenv/\n' });
    const path = await shop.proved('a');
    const precious = { '.env': 'KEY=1', 'data/build/rows': 'rows', 'build/dev.sqlite': 'tables' };
    const rest = { 'build/out.js': '', 'node_modules/x/a.db': '', 'venv/pyvenv.cfg': '' };
    shop.put(path, { ...precious, ...rest });
    if (command === 'land a') await shop.must('grant a --yes');
    if (command.includes('prune')) shop.git(['merge', '-q', 'agent/a']);
    const { warnings } = await shop.must(command);
    const [folder] = keptBy(shop);
    expect([existsSync(path), warnings]).toEqual([false, [expect.stringContaining(folder)]]);
    for (const [name, text] of Object.entries(precious)) expect(shop.read(folder, name)).toBe(text);
    for (const name of Object.keys(rest)) expect(shop.read(folder, name)).toBeNull();
  },
);

test("what set-up made is not kept, and a submodule's ignored files are", async () => {
  const shop = withSubmodule();
  shop.commit(shop.repo, { 'reins.toml': `${JOBS}[worktree]\nsetup.steps = 'echo made > .env'\n` });
  const path = await shop.task('a');
  shop.git([...LOCAL, 'submodule', 'update', '-q', '--init'], path);
  shop.write(join(shop.repo, '.git/worktrees/a/modules/lib/info/exclude'), '.env\n');
  shop.put(path, { 'lib/.env': 'mine' });
  await shop.must(`${DROP} a`);
  const [folder] = keptBy(shop);
  expect([shop.read(folder, '.env'), shop.read(folder, 'lib/.env')]).toEqual([null, 'mine']);
});

test('a worktree whose ignored files cannot be kept stays', async () => {
  const shop = project();
  const path = await shop.proved('a');
  shop.put(path, { '.env': 'mine' });
  shop.write(join(shop.repo, '.git/reins-kept'), '');
  expect(await shop.must('accept a --yes')).toMatchObject({ landings: [{ removed: false }] });
  expect(shop.read(path, '.env')).toBe('mine');
});

test('the recovery refs of landed commits make room before one that holds work', async () => {
  const shop = project();
  const { recovery } = await shop.must(DROP, await shop.task('work', { 'mine.txt': 'mine' }), { now: () => 0 });
  for (let day = 10; day <= 40; day++)
    shop.git(['update-ref', `refs/reins/recovery/202001${day}T000000000Z-old-00000000`, 'main']);
  await shop.must(DROP, await shop.task('empty'));
  expect(shop.refs('refs/reins/recovery')).toHaveLength(32);
  expect(shop.refs('refs/reins/recovery')).toContain(recovery);
});

test('prune does not forget the moved folder that it runs in', async () => {
  const shop = project();
  const moved = join(shop.root, 'moved');
  renameSync(await shop.task('a'), moved);
  expect((await shop.ask('worktree prune --yes', moved)).next).toEqual({ command: 'git worktree repair' });
  expect(existsSync(join(shop.repo, '.git/worktrees/a'))).toBe(true);
});

test('update does not commit conflict markers', async () => {
  const shop = project();
  const task = await shop.task('a', { 'app.txt': 'two\n' });
  shop.commit(shop.repo, { 'app.txt': 'three\n' });
  expect(() => shop.git(['merge', 'main'], task)).toThrow();
  shop.git(['add', 'app.txt'], task);
  expect(await shop.ask('update', task)).toMatchObject({ ok: false, detail: expect.stringContaining('app.txt') });
  shop.put(task, { 'app.txt': 'both\n' });
  shop.git(['add', 'app.txt'], task);
  expect((await shop.ask('update', task)).merged).toBe(1);
});

test("commits that only a worktree's reflog holds outlive it", async () => {
  const shop = project();
  const path = await shop.task('a');
  const reset = shop.commit(path, { reset: '' });
  shop.git(['reset', '-q', '--hard', 'HEAD^'], path);
  shop.git(['switch', '-q', '--detach'], path);
  const detached = shop.commit(path, { detached: '' });
  shop.git(['switch', '-q', 'agent/a'], path);
  const { warnings } = await shop.must('worktree drop a --yes');
  const [ref] = shop.refs('refs/reins/reflogs');
  expect(warnings).toEqual([expect.stringContaining(ref)]);
  expect(
    shop
      .git(['rev-parse', `${ref}^@`])
      .split('\n')
      .sort(),
  ).toEqual([reset, detached].sort());

  const other = await shop.task('b', { b: '' });
  const amended = shop.tip('HEAD', other);
  shop.git(['commit', '-q', '--amend', '-m', 'Say it better'], other);
  await shop.must('done', other);
  expect((await shop.must('accept --yes', other)).warnings).toEqual([]);
  await shop.must('accept --yes', await shop.proved('c'));
  expect(shop.refs('refs/reins/reflogs').map((name) => shop.tip(name))).toEqual([shop.tip(ref), amended]);
});

test('two clones in folders of one name do not share resources', async () => {
  const shop = project(JOBS + RESOURCE);
  const twin = join(shop.root, 'elsewhere/shop');
  shop.git(['clone', '-q', shop.repo, twin]);
  await shop.task('a');
  await shop.must('start --name a', twin);
  expect(shop.resources().sort()).toEqual(
    expect.arrayContaining(['shop-a-db.db', expect.stringMatching(/^shop-[0-9a-f]{6}-a-db\.db$/)]),
  );
  await shop.must('worktree drop a --yes', twin);
  expect(shop.resources()).toEqual(['shop-a-db.db']);

  await shop.must('worktree drop a --yes');
  rmSync(join(shop.repo, '.git'), { recursive: true });
  expect((await shop.must('start --name b', twin)).resources).toEqual([{ name: 'db', handle: 'shop-b-db' }]);
});
