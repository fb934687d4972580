import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { JOBS, person, project, RESOURCE } from '../../support/tasks.ts';

test('with consent, it fast-forwards the trunk with its marker, attaches the Proof and cleans up', async () => {
  const shop = project(`${JOBS}smoke = 'echo "smoke $PWD" >> "$HOME/runs"'\n${RESOURCE}`);
  const path = await shop.proved('a');
  const [before, commit] = [shop.tip(), shop.tip('agent/a')];
  shop.put(path, { 'build/out': '' });
  expect(await shop.ask('accept', path)).toMatchObject({
    status: 2,
    error: 'confirmation_required',
    next: { command: 'reins accept queue' },
  });
  const terminal = person(false);
  expect(await shop.ask('accept', path, { terminal })).toMatchObject({ status: 0, landed: false });
  expect(terminal.seen[0]).toMatch(/Proof of.*the resource db.*build\//s);
  expect(shop.tip()).toBe(before);

  shop.hook('reference-transaction', 'test $1 != committed || { /bin/cat; echo; } >> "$HOME/transactions"');
  expect(await shop.ask('accept --yes', path, { env: { CLAUDECODE: '1' } })).toMatchObject({
    landed: true,
    commit,
    next: { command: `cd ${shop.repo}` },
  });
  expect(shop.read(shop.home, 'transactions').split('\n\n')[0]).toMatch(
    /refs\/heads\/main\n.*refs\/worktree\/reins\/acceptance-transactions\//,
  );
  expect([shop.tip(), shop.read(shop.repo, 'a.txt'), shop.git(['status', '--porcelain']), shop.traces()]).toEqual([
    commit,
    'a',
    '',
    [],
  ]);
  expect(shop.runs().at(-1)).toBe(`smoke ${shop.repo}`);
  const note = JSON.parse(shop.git(['notes', '--ref=reins', 'show', 'main']));
  expect(JSON.parse(atob(note.payload))).toMatchObject({
    v: 1,
    commit,
    landing: { from: before, relayedBy: 'claude' },
  });
  expect((await shop.ask('accept', path)).next.command).toBe(`cd ${shop.repo} && reins status`);
  expect(await shop.ask('accept a')).toMatchObject({ landed: true, resumed: true, commit });
  expect(await shop.ask('accept')).toMatchObject({ status: 2, error: 'no_task' });
});

test('two branches that pass alone and fail together do not both land', async () => {
  const test =
    "const fs = require('fs'); for (const f of fs.readdirSync('.')) if (f.endsWith('.use.cjs')) require('./' + f);";
  const shop = project('[jobs]\ntest = "node test.cjs"', { 'test.cjs': test, 'lib.cjs': 'exports.total = () => 1;' });
  const rename = await shop.proved('rename', { 'lib.cjs': 'exports.sum = () => 1;' });
  const caller = await shop.proved('caller', { 'cart.use.cjs': "require('./lib.cjs').total();" });
  const [{ commit }, own] = [await shop.must('accept --yes', rename), shop.tip('agent/caller')];
  const failure = await shop.ask('accept --yes', caller);
  expect(failure).toMatchObject({ status: 1, error: 'integration_failed', next: { command: 'reins update' } });
  expect(failure.detail).toMatch(
    /Nothing has landed.*total is not a function.*Reproduce: reins update && node test.cjs/s,
  );
  expect([shop.tip(), shop.tip('agent/caller'), shop.traces()]).toEqual([
    commit,
    own,
    ['caller', 'caller', 'refs/heads/agent/caller'],
  ]);
});

test('the merge is proved in a worktree with its own set-up, and a trunk that moves meanwhile earns one more try', async () => {
  const move = `test ! -e "$HOME/move" || { /bin/rm "$HOME/move"; git -C "$HOME/../shop" commit -q --allow-empty -m Meanwhile; }`;
  const shop = project(
    `[jobs]\ntest = 'test -e "$HOME/$REINS_RESOURCE_DB.db" && echo $REINS_WORKTREE >> "$HOME/runs" && { ${move}; }'\n${RESOURCE}`,
  );
  const path = await shop.proved('a');
  shop.commit(shop.repo, { 'other.txt': '' });
  shop.write('move', '');
  shop.git(['config', 'merge.ff', 'only']);
  await shop.must('accept --yes', path);
  expect(shop.runs()).toEqual(['a', 'integration.a', 'integration.a']);
  expect(shop.git(['log', '--first-parent', '--format=%s', '-2'])).toBe("Merge branch 'agent/a' into main\nMeanwhile");
  expect(shop.traces()).toEqual([]);
});

test('a task on top of another is proved again if that one made the checks stricter', async () => {
  const shop = project();
  const first = await shop.proved('a', { 'reins.toml': `${JOBS}lint = "test ! -e ugly"\n` });
  const { path } = await shop.must('start --name b --from agent/a');
  shop.commit(path, { 'reins.toml': JOBS, ugly: '' });
  await shop.must('done', path);
  await shop.must('accept --yes', first);
  expect((await shop.ask('accept --yes', path)).error).toBe('integration_failed');
});

test.each([
  ['an edit', { 'app.txt': 'mine' }, { 'app.txt': 'theirs' }],
  ['an untracked file', { 'new.txt': 'mine' }, { 'new.txt': 'theirs' }],
  ['an ignored file', { '.env': 'mine' }, { '.env': 'theirs', '.gitignore': '' }],
  ['an ignored folder where a file comes', { 'build/out': 'mine' }, { build: 'theirs' }],
  ['an ignored file where a folder comes', { '.env': 'mine' }, { '.env/a': 'theirs', '.gitignore': '' }],
])('%s in the main checkout is never overwritten', async (_, mine, theirs) => {
  const shop = project();
  const [path, before, [file]] = [await shop.proved('a', theirs), shop.tip(), Object.keys(mine)];
  shop.put(shop.repo, mine);
  expect(await shop.ask('accept --yes', path)).toMatchObject({
    status: 2,
    error: 'trunk_checkout_dirty',
    paths: [file],
  });
  expect([shop.tip(), shop.read(shop.repo, file)]).toEqual([before, 'mine']);
});

test('unrelated untracked files are no obstacle, and a file may become a folder', async () => {
  const shop = project();
  const path = await shop.task('a');
  rmSync(join(path, 'app.txt'));
  shop.commit(path, { 'app.txt/inner': 'inner' });
  await shop.must('done', path);
  shop.put(shop.repo, { 'notes.txt': 'mine' });
  await shop.must('accept --yes', path);
  expect([shop.git(['status', '--porcelain']), shop.read(shop.repo, 'app.txt/inner')]).toEqual([
    '?? notes.txt',
    'inner',
  ]);
});

test.each(['index.lock', 'refs/heads/main.lock'])('the lock file %s is named and left', async (name) => {
  const shop = project();
  const [path, before] = [await shop.proved('a'), shop.tip()];
  const lock = shop.write(join(shop.repo, '.git', name), '');
  expect(await shop.ask('accept --yes', path)).toMatchObject({ error: 'git_locked', lock });
  expect(shop.tip()).toBe(before);
  rmSync(lock);
  await shop.must('accept --yes', path);
});

test('a landing that stopped after the trunk moved is finished with no new consent, and keeps newer work', async () => {
  const shop = project();
  const path = await shop.proved('a');
  const [commit, lock] = [shop.tip('agent/a'), shop.write(join(shop.repo, '.git/refs/notes/reins.lock'), '')];
  expect(await shop.ask('accept --yes', path)).toMatchObject({
    status: 1,
    error: 'partial_acceptance',
    landed: true,
    lock,
  });
  expect(await shop.ask('status')).toMatchObject({
    tasks: [{ state: 'landing' }],
    next: { command: 'reins accept a' },
  });
  expect((await shop.ask('worktree drop a --force --yes')).error).toBe('landing_unfinished');
  rmSync(lock);
  const newer = shop.commit(path, { 'more.txt': '' });
  expect(await shop.ask('accept')).toMatchObject({
    resumed: true,
    commit,
    warnings: [expect.stringContaining('newer work')],
  });
  expect([shop.tip(), shop.tip('HEAD', path)]).toEqual([commit, newer]);
});

test('consent is for the commit that was shown', async () => {
  const shop = project();
  const [path, before] = [await shop.proved('a'), shop.tip()];
  const terminal = person(true, () => shop.commit(path, { sneaked: '' }) && shop.must('done', path));
  expect((await shop.ask('accept', path, { terminal })).error).toBe('submission_changed');
  expect(shop.tip()).toBe(before);
});

test("a hook's refusal is passed on in its own words, and nothing lands", async () => {
  const shop = project();
  const path = await shop.proved('a');
  const before = shop.commit(shop.repo, { 'other.txt': '' });
  shop.hook('commit-msg', 'echo "Name a ticket." >&2; exit 1');
  expect((await shop.ask('accept --yes', path)).detail).toContain('Name a ticket.');
  expect([shop.tip(), shop.traces()]).toEqual([before, ['a', 'a', 'refs/heads/agent/a']]);
});

test('a plain branch lands and stays; a detached HEAD is proved but told to take a branch', async () => {
  const shop = project();
  shop.git(['switch', '-q', '--detach']);
  const commit = shop.commit(shop.repo, { 'app.txt': 'two\n' });
  expect((await shop.must('done')).proof).toMatchObject({ commit, branch: null });
  expect((await shop.ask('accept --yes')).error).toBe('detached_head');
  shop.git(['switch', '-qc', "it's;$(odd)"]);
  await shop.must('accept --yes');
  expect([shop.tip(), shop.git(['branch', '--show-current']), shop.traces()]).toEqual([commit, "it's;$(odd)", []]);
  expect((await shop.ask('accept --yes')).error).toBe('nothing_to_land');
});

test('it works at a path with spaces and quotes, on a trunk of any name, with the main checkout elsewhere', async () => {
  const shop = project(`${JOBS}[worktree.setup]\nsteps = ["test -d @dir@ -a -d '@dir@' -a -d \\"@dir@/.\\""]`);
  shop.git(['branch', '-m', 'прод']);
  shop.git(['switch', '-qc', 'experiment']);
  const repo = join(shop.root, `my "l'été" $(café)`);
  renameSync(shop.repo, repo);
  const { path, branch } = await shop.must(['start', '--name', '로그인 수정; `touch x`'], repo);
  expect(branch).toBe('agent/로그인-수정-touch-x');
  const commit = shop.commit(path, { '새 파일.txt': '' });
  await shop.must('done', path);
  expect(await shop.must('accept --yes', path)).toMatchObject({ trunk: 'прод' });
  expect([shop.tip('прод', repo), existsSync(join(repo, '새 파일.txt')), existsSync(path)]).toEqual([
    commit,
    false,
    false,
  ]);
});

test('a trunk that cannot be guessed is asked for', async () => {
  const shop = project();
  shop.git(['switch', '-qc', 'one']);
  shop.git(['branch', 'two']);
  shop.git(['branch', '-D', 'main']);
  expect(await shop.ask('start --name a')).toMatchObject({
    error: 'no_trunk',
    detail: expect.stringContaining('[repository]'),
  });
  shop.commit(shop.repo, { 'reins.toml': `repository.trunk = "one"\n${JOBS}` });
  expect((await shop.must('accept --yes', await shop.proved('a'))).trunk).toBe('one');
});

test('a bare repository with worktrees works too', async () => {
  const shop = project();
  const [bare, main] = [join(shop.root, 'store.git'), join(shop.root, 'main')];
  shop.git(['clone', '-q', '--bare', '.', bare]);
  shop.git(['worktree', 'add', '-q', main, 'main'], bare);
  const { path } = await shop.must('start --name a', main);
  shop.commit(path, { 'app.txt': 'two\n' });
  await shop.must('done', path);
  await shop.must('accept --yes', path);
  expect([shop.read(main, 'app.txt'), shop.git(['status', '--porcelain'], main)]).toEqual(['two\n', '']);
});

test("submodules are named when empty, and a commit that only a task's submodule has is not deleted", async () => {
  const shop = project();
  const library = project();
  Object.assign(shop.env, { PATH: `${shop.bin}:/usr/bin:/bin` });
  shop.write('.gitconfig', '[protocol "file"]\nallow = always\n[submodule]\nrecurse = true\n');
  shop.git(['submodule', 'add', '-q', library.repo, 'lib']);
  shop.commit(shop.repo, {});
  expect((await shop.must('start --name plain')).warnings).toEqual([
    expect.stringContaining('git submodule update --init'),
  ]);

  shop.commit(shop.repo, { 'reins.toml': `worktree.setup.steps = "git submodule update --init"\n${JOBS}` });
  expect(await shop.must('accept --yes', await shop.proved('a'))).toMatchObject({ landings: [{ removed: true }] });
  const path = await shop.task('b');
  shop.commit(join(path, 'lib'), { 'app.txt': 'patched\n' });
  shop.commit(path, {});
  await shop.must('done', path);
  expect((await shop.must('accept --yes', path)).warnings).toEqual([
    expect.stringContaining('moves a submodule'),
    expect.stringContaining('nowhere else'),
  ]);
  expect((await shop.ask('worktree drop b --force --yes')).error).toBe('nested_work');
});

test('with a separate Git directory, a task lands only from the main checkout, which nothing else leads to', async () => {
  const shop = project();
  shop.git(['init', '-q', '--separate-git-dir', join(shop.root, 'store')]);
  const path = await shop.proved('a');
  expect((await shop.ask('accept --yes', path)).error).toBe('trunk_checkout_missing');
  await shop.must('accept a --yes');
  expect([shop.read(shop.repo, 'a.txt'), shop.git(['status', '--porcelain'])]).toEqual(['a', '']);
});

test('a project that is itself a submodule keeps its worktrees outside the superproject', async () => {
  const [shop, outer] = [project(), project()];
  outer.env.PATH += ':/usr/bin:/bin';
  outer.git(['-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', shop.repo, 'lib']);
  const lib = join(outer.repo, 'lib');
  const { path } = await outer.must('start --name a', lib);
  expect(path).toBe(`${outer.repo}-lib.worktrees/a`);
  outer.commit(path, { 'app.txt': 'two\n' });
  await outer.must('done', path);
  await outer.must('accept --yes', path);
  expect([outer.read(lib, 'app.txt'), outer.git(['status', '--porcelain'], lib)]).toEqual(['two\n', '']);
});
