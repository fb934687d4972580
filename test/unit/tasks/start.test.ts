import { mkdirSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { JOBS, project, RESOURCE } from '../../support/tasks.ts';

const log = (text) => `echo ${text} >> "$HOME/runs"`;

test('it makes a branch and a worktree, and sets them up in order', async () => {
  const shop = project(`${JOBS}[repository]\nensure = '${log('repository')}'
[worktree]\ninherit_env = ["KEY", "ABSENT"]\nexport_port = true\nensure = '${log('worktree')}'\nsetup.steps = ['. ./.env; ${log('step $KEY')}']
[worktree.resources.db]\ncreate = 'node -e "$FIND_DESTROY" && ${log('create @db@')}'\ndestroy = 'echo drop @db@'\nensure = '${log('up')}'`);
  shop.put(shop.repo, {
    '.env': Buffer.from('\ufeffKEY=old\r\nOTHER=private\r\n', 'utf16le'),
    '.env.local': 'KEY="new one"',
  });
  // The create command passes only if the ledger already holds the destroy command.
  const FIND_DESTROY = `process.chdir('../../shop/.git/reins/resources');
    assert.match(fs.readFileSync(fs.readdirSync('.')[0], 'utf8'), /drop shop_fix_login/)`;
  const { path, branch, port, warnings } = shop.json(['start', '--name', 'Fix login', '--brief', 'It loops.'], {
    env: { FIND_DESTROY },
  });
  expect([path, branch]).toEqual([`${shop.repo}.worktrees/fix-login`, 'agent/fix-login']);
  expect(shop.runs()).toEqual(['create shop_fix_login', 'up', 'step new one', 'repository', 'worktree']);
  expect(shop.read(path, '.env').split('\n').slice(1)).toEqual([
    'KEY="new one"',
    'REINS_WORKTREE=fix-login',
    'REINS_RESOURCE_DB=shop-fix-login-db',
    `REINS_WORKTREE_PORT=${port}`,
    '',
  ]);
  expect(statSync(join(path, '.env')).mode & 0o777).toBe(0o600);
  expect(warnings).toEqual([expect.stringContaining('ABSENT')]);
  expect(await shop.ask('status', path)).toMatchObject({
    state: 'empty',
    task: { title: 'Fix login', brief: 'It loops.', port },
  });
  expect([shop.git(['status', '--porcelain']), shop.git(['status', '--porcelain'], path)]).toEqual(['', '']);
});

test('an inherited value replaces an example, and never enters a tracked file', async () => {
  const config = `${JOBS}[worktree]\ninherit_env = ["KEY"]\n`;
  const copied = project(`${config}setup.steps = "/bin/cp .env.example .env"`, {
    '.env.example': 'KEY=changeme\nMODE=dev\n',
  });
  copied.put(copied.repo, { '.env': 'KEY=real\n' });
  expect(copied.read(await copied.task('a'), '.env')).toMatch(/^KEY=real\nMODE=dev\n/);

  const tracked = project(config, { '.gitignore': '.env.local\n', '.env': 'KEY=default\n' });
  tracked.put(tracked.repo, { '.env.local': 'KEY=real\n' });
  const path = await tracked.task('a');
  expect([tracked.read(path, '.env'), tracked.read(path, '.env.local')]).toEqual([
    'KEY=default\n',
    expect.stringContaining('KEY=real'),
  ]);
});

test('nothing is written through a link', async () => {
  const shop = project(`${JOBS}[worktree]\nenv_files = ["conf/env"]\nexport_port = true`);
  symlinkSync(shop.home, join(shop.repo, 'conf'));
  shop.commit(shop.repo, {});
  expect((await shop.ask('start --name a')).error).toBe('linked_env_file');
  expect([readdirSync(shop.home), shop.traces()]).toEqual([[], []]);
});

test('a failure destroys the resources in reverse, and removes what was made', async () => {
  const resource = (name, create) =>
    `[worktree.resources.${name}]\ncreate = '${log(name)}; ${create}'\ndestroy = '${log(`no ${name}`)}'\n`;
  const shop = project(
    `${JOBS}${resource('b', 'true')}${resource('optional', 'false')}required = false\n${resource('a', 'echo Full.; false')}retries = 1\n`,
  );
  expect(await shop.ask('start --name x')).toMatchObject({
    status: 1,
    error: 'resource_failed',
    detail: expect.stringMatching(/Full\..*has been removed/s),
  });
  expect(shop.runs()).toEqual(['b', 'optional', 'no optional', 'a', 'a', 'no a', 'no b']);
  expect(shop.traces()).toEqual([]);
});

test.each([
  ['a step', `worktree.setup.steps = "echo litter > x; echo No network.; false"`, 'true'],
  ["the person's hook", '', 'echo No network. >&2; exit 1'],
])('a failure of %s leaves nothing', async (_, config, hook) => {
  const shop = project(`${config}\n${JOBS}${RESOURCE}`);
  shop.hook('post-checkout', hook);
  expect((await shop.ask('start --name a')).detail).toContain('No network.');
  expect([shop.traces(), shop.refs('refs/reins')]).toEqual([[], []]);
});

test('a service that a step starts in the background stays', async () => {
  const shop = project(`${JOBS}[worktree.setup]\nsteps = '/bin/sleep 600 & echo $! > "$HOME/pid"'`);
  expect(shop.json(['start', '--name', 'a']).ok).toBe(true);
  const pid = Number(shop.read(shop.home, 'pid'));
  onTestFinished(() => void process.kill(pid));
  expect(process.kill(pid, 0)).toBe(true);
});

test('it refuses what is taken or unclear, and touches none of it', async () => {
  const shop = project();
  const path = await shop.task('a');
  shop.git(['branch', 'agent/b']);
  shop.git(['tag', 'both']);
  shop.commit(shop.repo, {});
  shop.git(['branch', 'both']);
  mkdirSync(`${shop.repo}.worktrees/c`);
  const before = shop.traces();
  const errors = [];
  for (const args of ['A', 'b', 'c', '!?', 'd --from both', 'd --from nowhere', 'd --from=--all'])
    errors.push((await shop.ask(`start --name ${args}`)).error);
  expect(errors).toEqual([
    'name_taken',
    'name_taken',
    'name_taken',
    'usage',
    'ambiguous_source',
    'unknown_commit',
    'unknown_commit',
  ]);
  expect((await shop.ask('start --name d', path)).error).toBe('inside_task');
  expect((await shop.ask('start --name d', shop.home)).error).toBe('not_a_project');
  expect(shop.traces()).toEqual(before);
});

test('it starts from the trunk wherever the main checkout is, and says when reins.toml is not committed', async () => {
  const shop = project();
  shop.git(['switch', '-q', '--detach']);
  shop.commit(shop.repo, { 'app.txt': 'elsewhere' });
  shop.put(shop.repo, { 'reins.toml': `${JOBS}[worktree]\nroot = "build/tasks"\nbranch_prefix = "task-"` });
  expect(await shop.must('start --name a')).toMatchObject({
    commit: shop.tip(),
    branch: 'task-a',
    path: join(shop.repo, 'build/tasks/a'),
    warnings: [expect.stringContaining('not committed')],
  });
});

test('a record that is damaged or from a later release is named, and nothing is deleted', async () => {
  const shop = project();
  await shop.task('a');
  const record = join(shop.repo, '.git/worktrees/a/reins/task-metadata.json');
  for (const [content, error] of [
    ['{"v":2}', 'newer_format'],
    ['{"v":1', 'damaged_record'],
  ]) {
    shop.write(record, content);
    expect(await shop.ask('worktree drop a --force --yes')).toMatchObject({
      status: 2,
      error,
      detail: expect.stringContaining(record),
    });
  }
  expect(shop.refs('refs/heads/agent')).toHaveLength(1);
});

test('a folder called .env is passed over, and a value that would be garbled is not copied', async () => {
  const shop = project(`${JOBS}[worktree]\ninherit_env = ["KEY", "NAME"]\n`, {
    '.gitignore': '.env.local\n',
    '.env/pyvenv.cfg': '',
  });
  shop.put(shop.repo, { '.env.local': Buffer.from('KEY=1\nNAME=café\n', 'latin1') });
  const { path, warnings } = await shop.must('start --name a');
  expect(warnings).toEqual([expect.stringContaining('NAME was not copied')]);
  expect(shop.read(path, '.env.local')).toMatch(/\nKEY=1\nREINS_WORKTREE=a\n$/);
});
