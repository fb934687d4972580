import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { JOBS, person, project } from '../../support/tasks.ts';

const log = (name) => `echo ${name} >> "$HOME/runs"`;

function onBranch(config, files) {
  const shop = project(config, files);
  shop.git(['switch', '-qc', 'feature']);
  return shop;
}

test('on a plain branch, a pass is a Proof of that commit until anything changes', async () => {
  const shop = onBranch();
  const commit = shop.commit(shop.repo, { 'app.txt': 'two\n' });
  expect(shop.json(['done'])).toMatchObject({
    status: 0,
    reused: false,
    proof: { commit, branch: 'feature', size: { files: 1 } },
  });
  expect(await shop.ask('done')).toMatchObject({ reused: true, next: { command: 'reins accept' } });
  expect([shop.runs(), shop.git(['status', '--porcelain'])]).toEqual([['test'], '']);

  shop.git(['config', 'status.showUntrackedFiles', 'no']);
  shop.put(shop.repo, { 'new file.txt': '' });
  expect(await shop.ask('done')).toMatchObject({ status: 2, error: 'dirty_tree', paths: ['new file.txt'] });
  expect(await shop.ask('status')).toMatchObject({ state: 'uncommitted', proof: 'stale' });
  rmSync(join(shop.repo, 'new file.txt'));
  shop.git(['commit', '-q', '--amend', '-m', 'Other words']);
  expect(await shop.ask('accept --yes')).toMatchObject({ status: 2, error: 'no_proof' });
  expect(await shop.ask('done')).toMatchObject({ reused: false });
});

test('a later failure on the same commit takes its Proof and its note away, and the next Proof says so', async () => {
  const shop = onBranch(`[jobs]\ntest = 'test -z "$FLAKE"'`);
  shop.commit(shop.repo, { 'app.txt': 'two\n' });
  await shop.must('done');
  expect(await shop.ask('done --rerun', shop.repo, { env: { FLAKE: '1' } })).toMatchObject({ error: 'job_failed' });
  expect([(await shop.ask('accept --yes')).error, (await shop.ask('proof verify')).error]).toEqual([
    'no_proof',
    'no_proof',
  ]);
  expect((await shop.text('done')).stdout).toContain('failed 1 time before it passed');
});

test('a failure shows its lines, its whole log and a command that reproduces it', async () => {
  const script = `for (let i = 0; i < 900; i++) console.log(i === 400 ? 'Error: port ' + process.env.REINS_WORKTREE_PORT : 'line ' + i); process.exitCode = 3`;
  const shop = project(`[jobs]\ntest = ["true", "node 'my check.js'", '${log('never')}']`, { 'my check.js': script });
  const { path, port } = await shop.must('start --name a');
  const { status, detail, jobs } = await shop.ask('done', path);
  expect([status, shop.runs()]).toEqual([1, []]);
  expect(detail).toMatch(
    new RegExp(`test failed with exit code 3.*Error: port ${port}.*Full log: +${jobs[0].log}`, 's'),
  );
  expect(readFileSync(jobs[0].log, 'utf8')).toContain('line 250');
  const again = spawnSync('/bin/sh', ['-c', jobs[0].reproduce], { env: shop.env, encoding: 'utf8' });
  expect([again.status, again.stdout.includes(`Error: port ${port}`)]).toEqual([3, true]);
});

test('fixers and builds go first, and checks, tests and touched scopes run together', async () => {
  // Each of the three waits for the other two, so the run ends only if they overlap.
  const meet = (name) =>
    `: > "$HOME/${name}"; until test -e "$HOME/a" -a -e "$HOME/b" -a -e "$HOME/c"; do /bin/sleep 0.02; done`;
  const shop = onBranch(
    `[jobs]\ntest = '${meet('a')}; ${log('late')}'\nlint = '${meet('b')}'\nbuild = '${log('build')}'\nformat = '${log('format')}'
[scopes.web]\npaths = ["web/"]\ngate = '${meet('c')}'\npreview = "npm run dev"
[scopes.api]\npaths = ["api/"]\ngate = "false"
[scopes.docs]\npaths = ["*.md"]\nneutral = true`,
    { 'web/page.js': 'page\n' },
  );
  shop.git(['mv', 'web/page.js', 'page.js']);
  shop.commit(shop.repo, { 'notes.md': 'notes\n' });
  const { proof } = await shop.must('done');
  expect(shop.runs()).toEqual(['format', 'build', 'late']);
  expect(proof).toMatchObject({
    size: { files: 2 },
    scopes: [{ name: 'web', preview: 'npm run dev' }, { name: 'docs' }],
  });
});

test('one failure stops the others, unless fail_fast is off', async () => {
  const statuses = async (config) => (await project(config).ask('done')).jobs.map(({ status }) => status);
  const after = '\nsmoke = { run = "true", needs = ["lint"] }';
  expect(await statuses(`[jobs]\nlint = "false"\ntest = "/bin/sleep 600"${after}`)).toEqual([
    'failed',
    'cancelled',
    'skipped',
  ]);
  expect(await statuses(`gate.fail_fast = false\n[jobs]\nlint = "false"\ntest = "/bin/sleep 0.2"${after}`)).toEqual([
    'failed',
    'passed',
    'skipped',
  ]);
});

test('the time limit ends the whole tree, with what ignores SIGTERM or has left the process group', async () => {
  const beat = `process.on('SIGTERM', () => {});
    require('node:net').createServer().listen(process.env.HOME + '/' + process.argv[2]);
    if (process.argv[2] === 'parent') require('node:child_process').spawn('node', [__filename, 'child'], { detached: true, stdio: 'ignore' });
    else require('node:fs').writeFileSync(process.env.HOME + '/ready', '');`;
  const shop = project('[jobs]\ntest = { run = "node beat.cjs parent", timeout = 3 }', { 'beat.cjs': beat });
  const { jobs, detail } = await shop.ask('done');
  expect([jobs[0].status, shop.read(shop.home, 'ready')]).toEqual(['timeout', '']);
  expect(detail).toContain('stopped at its limit of 3 s');
  const { connect } = await import('node:net');
  const isDead = (name) =>
    new Promise((resolve) => {
      const socket = connect(join(shop.home, name), () => resolve(!socket.destroy()));
      socket.on('error', () => resolve(true));
    });
  for (const name of ['parent', 'child']) await vi.waitUntil(() => isDead(name), 30_000);
});

test.each([
  ['[jobs]\nformat = "echo tidy > app.txt"\ntest = "true"', 'tree_drift', 'The job format changed'],
  ['[jobs]\ntest = "echo 90% > coverage.txt"', 'tree_drift', 'coverage.txt'],
  [
    '[generated.app]\npaths = ["app.txt"]\nrun = "echo two > app.txt"',
    'generated_drift',
    'not what generated.app generates',
  ],
  ['[jobs]\ntest = "git commit -q --allow-empty -m more"', 'head_moved', 'HEAD moved'],
  ['[jobs]\ntest = "reins test"', 'job_failed', 'A job cannot run reins done'],
  ['[jobs]\ntest = "no-such-program"', 'job_failed', 'a program was not found'],
  ['', 'no_jobs', 'test = "npm test"'],
  ['[jobs]\ntest = ""', 'bad_config', 'jobs.test'],
  ['[jobs]\ntest = { command = "x" }', 'bad_config', 'jobs.test'],
  ['[gate]\ntimeout = "10m"', 'bad_config', 'gate.timeout must be a whole number'],
])('%j gives no Proof', async (config, error, message) => {
  const shop = project(config);
  expect(await shop.ask('done')).toMatchObject({ error, detail: expect.stringContaining(message) });
  expect(shop.refs('refs/notes')).toEqual([]);
});

test.each(['--assume-unchanged', '--skip-worktree'])('an edit hidden by %s is not proved', async (flag) => {
  const shop = project();
  shop.git(['update-index', flag, 'app.txt', '.gitignore']);
  shop.put(shop.repo, { 'app.txt': 'hidden\n' });
  expect(await shop.ask('done')).toMatchObject({ error: 'dirty_tree', paths: ['app.txt'] });
});

test("the trunk's job runs on a branch that drops it, until a person approves that very change", async () => {
  const shop = project();
  const path = await shop.task('a', { broken: '', 'reins.toml': '[jobs]\ntest = "true"\n' });
  expect((await shop.ask('done', path)).detail).toMatch(/test \(the trunk's\) failed.*reins done approve/s);
  expect(await shop.ask('done approve', path)).toMatchObject({ status: 2, error: 'confirmation_required' });
  expect(await shop.ask('done approve', path, { terminal: person(false) })).toMatchObject({ approved: false });
  expect((await shop.ask('done', path)).error).toBe('job_failed');

  await shop.must('done approve --yes', path, { env: { CLAUDECODE: '1' } });
  shop.commit(path, { 'reins.toml': '[jobs]\ntest = ":"\n' });
  expect((await shop.ask('done', path)).error).toBe('job_failed');
  shop.commit(path, { 'reins.toml': '[jobs]\ntest = "true"\n' });
  expect((await shop.must('done', path)).proof.approved).toMatchObject([{ name: 'test', relayedBy: 'claude' }]);
  shop.commit(shop.repo, { 'other.txt': '' });
  expect(await shop.must('accept --yes', path)).toMatchObject({ landings: [{ integrated: true }] });
});

test('a branch cannot escape by naming another trunk', async () => {
  const shop = onBranch();
  shop.commit(shop.repo, { broken: '', 'reins.toml': 'repository.trunk = "feature"\n[jobs]\ntest = "true"\n' });
  expect((await shop.ask('done')).error).toBe('job_failed');
  await shop.must('done --trunk feature');
  shop.git(['switch', '-q', 'main']);
  expect((await shop.ask('accept feature --yes')).error).toBe('integration_failed');
});

test("a Proof outlasts the trunk's commits, but not a change to its checks", async () => {
  const shop = project();
  const path = await shop.proved('a');
  shop.commit(shop.repo, { 'other.txt': '' });
  expect(await shop.ask('done', path)).toMatchObject({
    reused: true,
    warnings: [expect.stringContaining('main has 1 commit')],
  });
  shop.commit(shop.repo, { 'reins.toml': `${JOBS}lint = "true"\n` });
  expect(await shop.ask('done', path)).toMatchObject({ error: 'behind_trunk', next: { command: 'reins update' } });
});

test('a job with inputs is reused while they, its variables and its toolchain stay the same', async () => {
  const shop = onBranch(
    `[jobs.test]\nrun = '${log('test')}'\ninputs = ["app.txt"]\nenvironment = ["MODE"]\ntoolchain = ["echo $TOOL"]`,
  );
  const runsAfter = async (files, env = {}) => {
    shop.commit(shop.repo, files);
    await shop.must('done', shop.repo, { env });
    return shop.runs().length;
  };
  const counts = [
    await runsAfter({ a: '' }),
    await runsAfter({ b: '' }),
    await runsAfter({ 'app.txt': '2' }),
    await runsAfter({ c: '' }, { MODE: 'x' }),
    await runsAfter({ d: '' }, { TOOL: '2' }),
  ];
  expect(counts).toEqual([1, 1, 2, 3, 4]);
  await shop.must('done --rerun');
  expect(shop.runs()).toHaveLength(5);
});

test('stale agent files are refused; prepare refreshes them, and it and test work on uncommitted changes', async () => {
  const shop = project(`${JOBS}format = '${log('format')}'\nlint = '${log('lint')}'\n`);
  await shop.must('setup --agents codex --yes');
  shop.commit(shop.repo, { 'reins/instructions.md': 'Use tabs.\n' });
  expect(await shop.ask('done')).toMatchObject({
    status: 2,
    error: 'stale_agent_files',
    next: { command: 'reins refresh' },
  });
  expect((await shop.must('prepare')).refreshed).toEqual(['AGENTS.md']);
  await shop.must('test');
  expect([shop.runs(), shop.refs('refs/notes')]).toEqual([['format', 'lint', 'test'], []]);
  shop.commit(shop.repo, {});
  await shop.must('done');
});

test.each([
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['a byte order mark and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
])("the trunk's reins.toml is read when saved with %s", async (_, save) => {
  const shop = onBranch(save(JOBS));
  shop.commit(shop.repo, { broken: '', 'reins.toml': '[jobs]\nlint = "true"' });
  expect((await shop.ask('done')).jobs).toContainEqual(expect.objectContaining({ source: 'trunk', status: 'failed' }));
});

test("the variables that Git sets for a hook do not reach the jobs or reins's own Git", async () => {
  const shop = project(`[jobs]\ntest = 'test -z "$GIT_DIR$GIT_INDEX_FILE"'`);
  const path = await shop.task('a', { a: '' });
  const env = { GIT_DIR: join(shop.repo, '.git'), GIT_INDEX_FILE: join(shop.repo, '.git/index') };
  expect((await shop.must('done', path, { env })).proof.branch).toBe('agent/a');
});

test('a change to a reins.toml that Git ignores makes the Proof stale too', async () => {
  const shop = project();
  shop.git(['rm', '-q', '--cached', 'reins.toml']);
  shop.commit(shop.repo, { '.gitignore': 'reins.toml\n' });
  await shop.must('done');
  shop.put(shop.repo, { 'reins.toml': `${JOBS}lint = "false"` });
  expect((await shop.ask('done')).error).toBe('job_failed');
});
