import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { JOBS, project } from '../../support/tasks.ts';

const checkpoint = (name, more) => `[checkpoints.${name}]\nquestion = "Is ${name} sound?"\n${more}\n`;
const DB = JOBS + checkpoint('db', 'paths = ["db/"]');
const UNMET = ['done', '--unmet', 'db', '--why', 'It drops a column'];

function onBranch(config = DB, files = {}) {
  const shop = project(config, files);
  shop.git(['switch', '-qc', 'feature']);
  return shop;
}

const states = async (shop, cwd) =>
  Object.fromEntries((await shop.must('checkpoints', cwd)).checkpoints.map(({ name, state }) => [name, state]));

test('a question stops done before any job, and its answer stands until the matched content changes', async () => {
  const shop = onBranch();
  shop.commit(shop.repo, { 'app.txt': 'two' });
  await shop.must('done');
  expect(await shop.must('done --met db')).toMatchObject({
    reused: true,
    warnings: [expect.stringContaining('no answer')],
  });
  shop.commit(shop.repo, { 'db/1.sql': 'one' });
  expect(await shop.ask('done')).toMatchObject({
    status: 2,
    error: 'checkpoint_open',
    checkpoints: [{ name: 'db', question: 'Is db sound?', paths: ['db/1.sql'], reopened: false }],
  });
  expect([shop.runs(), await states(shop)]).toEqual([['test'], { db: 'open' }]);
  expect((await shop.must('done --met db')).proof.checkpoints).toMatchObject([{ name: 'db', met: true, why: null }]);
  expect(await shop.must('done --met db')).toMatchObject({ reused: true });

  shop.commit(shop.repo, { 'app.txt': 'three' });
  expect((await shop.must('done')).proof.checkpoints).toMatchObject([{ met: true }]);
  await shop.must('proof verify');
  shop.commit(shop.repo, { 'db/1.sql': 'two' });
  expect(await shop.ask('done')).toMatchObject({ checkpoints: [{ reopened: true }] });
  shop.commit(shop.repo, { 'db/1.sql': 'one' });
  expect(await states(shop)).toEqual({ db: 'met' });
});

test('another answer makes another Proof, and voids the old one even if a job then fails', async () => {
  const shop = onBranch(DB.replace('-e broken', '-e "$HOME/broken"'));
  shop.commit(shop.repo, { 'db/1.sql': 'one' });
  await shop.must('done --met db');
  await shop.must('done');
  const unmet = { checkpoints: [{ met: false, why: 'It drops a column' }] };
  expect(await shop.must(UNMET)).toMatchObject({ reused: false, proof: unmet });
  expect(await shop.must('done')).toMatchObject({ reused: true, proof: unmet });
  expect(await shop.must('done --rerun')).toMatchObject({ proof: unmet });
  expect((await shop.must('proof show')).markdown).toContain('- Why `db` is unmet: `It drops a column`');

  const broken = shop.write('broken', '');
  expect(await shop.ask('done --met db')).toMatchObject({ error: 'job_failed' });
  expect(await shop.ask('proof show')).toMatchObject({ error: 'no_proof' });
  rmSync(broken);
  expect((await shop.must('done')).proof.checkpoints).toMatchObject([{ met: true }]);
});

test('answers that make no sense are refused, and those that do are kept one by one', async () => {
  const shop = onBranch(DB + checkpoint('all', ''));
  shop.commit(shop.repo, { 'db/1.sql': 'one' });
  for (const options of ['--unmet db', '--why x', '--met db --why x', '--met db --unmet db --why x', '--ci --met db'])
    expect(await shop.ask(`done ${options}`), options).toMatchObject({ status: 1, error: 'usage' });
  expect(await shop.ask('done --met all --met dbs')).toMatchObject({ status: 1, error: 'unknown_checkpoint' });
  expect(await shop.ask(UNMET)).toMatchObject({ error: 'checkpoint_open', checkpoints: [{ name: 'all' }] });
  expect((await shop.must('done --met all')).proof.checkpoints).toMatchObject([{ met: false }, { met: true }]);
});

test("the trunk's definitions count, and a changed one reopens its answer", async () => {
  const config = `${JOBS}[checkpoints.db]\nquestion_file = "ask.md"\n`;
  const shop = project(config, { 'ask.md': Buffer.from('\ufeff안전한가?\r\n', 'utf16le') });
  const path = await shop.task('work', { 'reins.toml': JOBS + checkpoint('own', '') });
  expect(await shop.ask('done', path)).toMatchObject({ checkpoints: [{ name: 'db', question: '안전한가?' }] });
  expect((await shop.must('done --met db', path)).proof.checkChanges).toEqual(['drops the checkpoint db']);
  shop.commit(shop.repo, { 'app.txt': 'two' });
  expect(await shop.must('done', path)).toMatchObject({ reused: true });

  shop.commit(shop.repo, { 'ask.md': 'Is it safe?' });
  expect(await shop.ask('proof verify', path)).toMatchObject({ missing: ['checkpoints.db'] });
  expect(await shop.ask('done', path)).toMatchObject({ checkpoints: [{ question: 'Is it safe?', reopened: true }] });
  await shop.must('done --met db', path);
  await shop.must('proof verify', path);
});

test.each([
  ['paths = ["a"]', 'either "question" or "question_file"'],
  ['question_file = "gone.md"', 'names gone.md, which is not committed'],
  ['question = "Q"\nscope = "web"', 'names "web", which is not a scope'],
  ['question = "Q"\nscope = "web"\npaths = ["a"]', 'cannot have both'],
  ['question = "Q"\nkinds = ["renamed"]', 'kinds must be of added, modified and deleted'],
])('a branch cannot land the checkpoint %j, which would stop every other', async (table, message) => {
  const shop = onBranch(JOBS);
  shop.commit(shop.repo, { 'reins.toml': `${JOBS}[checkpoints.a]\n${table}` });
  expect(await shop.ask('done')).toMatchObject({ error: 'bad_config', detail: expect.stringContaining(message) });
});

test('each filter narrows the files that are asked about', async () => {
  const src = ['src/a b.ts', 'src/gone.ts', 'src/moved.ts', 'src/moved_v2.ts', 'src/parserV2.ts'];
  const cases = {
    scope: ['scope = "src"', src],
    excluded: ['scope = "src"\nexclude_paths = ["*.ts"]', null],
    generated: ['paths = ["gen/"]', null],
    included: ['paths = ["gen/"]\ninclude_generated = true', ['gen/out']],
    kinds: ['kinds = ["deleted"]', ['src/gone.ts', 'src/moved.ts']],
    binary: ['binary = true\nkinds = ["added"]', ['lib/new/logo.png']],
    folder: ['new_directory = true', ['lib/new/logo.png']],
    twin: ['similar_new_file = true', ['src/parserV2.ts']],
    adds: ['adds_matching = ["nowhere", "++ eval("]', ['deps.lock', 'src/a b.ts']],
    context: ['adds_matching = ["kept", "a b.ts"]', null],
    removes: ['removes_matching = ["assert"]', ['src/gone.ts']],
    files: ['scope = "src"\nmin_changed_files = 5', src],
    few: ['scope = "src"\nmin_changed_files = 6', null],
    lines: ['paths = ["src/gone.ts"]\nmin_changed_lines = 3\ndeletion_dominant = true', ['src/gone.ts']],
    short: ['paths = ["src/gone.ts"]\nmin_changed_lines = 4', null],
    growing: ['scope = "src"\ndeletion_dominant = true', null],
    commits: ['scope = "src"\nmin_commits = 1', src],
    young: ['min_commits = 2', null],
    excused: ['unless_changed = ["src"]', null],
    unexcused: ['scope = "src"\nunless_changed = ["CHANGELOG.md"]', src],
  };
  const tables = Object.entries(cases).map(([name, [filters]]) => checkpoint(name, filters));
  const shop = onBranch(`[scopes.src]\npaths = ["/src/"]\n[generated.g]\npaths = ["gen/"]\n${tables.join('')}`, {
    '.gitattributes': '*.lock -diff\n',
    'deps.lock': '',
    'lib/deep/old': '',
    'src/a b.ts': 'kept\n',
    'src/gone.ts': 'assert\ntwo\nthree\n',
    'src/moved.ts': 'moved\n',
    'src/parser.ts': 'parser\n',
  });
  shop.git(['rm', '-q', 'src/gone.ts']);
  shop.git(['mv', 'src/moved.ts', 'src/moved_v2.ts']);
  shop.commit(shop.repo, {
    'deps.lock': '++ eval(x)\n',
    'gen/out': '++ eval(x)\n',
    'lib/index': '',
    'lib/new/logo.png': '\0\x01',
    'src/a b.ts': 'kept\n++ eval(x)\n',
    'src/parserV2.ts': 'parser\n',
  });
  const { checkpoints } = await shop.must('checkpoints');
  for (const [name, [, paths]] of Object.entries(cases))
    expect(checkpoints.find((found) => found.name === name)?.paths ?? null, name).toEqual(paths);
});

test('advice stops nothing, and in CI a question is only reported', async () => {
  const shop = onBranch(DB + checkpoint('hint', 'mode = "advise"'));
  shop.commit(shop.repo, { 'app.txt': 'two' });
  expect((await shop.text('done')).stdout).toContain('To consider, from checkpoint hint: Is hint sound?');
  shop.commit(shop.repo, { 'db/1.sql': 'one' });
  const { warnings, proof } = await shop.must('done --ci');
  expect([warnings, proof.checkpoints]).toEqual([['For the reviewer, checkpoint db: Is db sound?'], undefined]);
});

test('a when command decides last, from a private file, and only done runs it', async () => {
  const shop = onBranch(JOBS + checkpoint('db', 'paths = ["db/"]\nwhen = "decide"'));
  shop.program(
    'decide',
    `const fs = require('node:fs');
    const path = process.env.REINS_CHECKPOINT_INPUT;
    const facts = JSON.parse(fs.readFileSync(path));
    fs.writeFileSync(process.env.HOME + '/heard', JSON.stringify({ path, mode: fs.statSync(path).mode & 0o777, facts }));
    console.log('REINS_MATCH db/1.sql\\nREINS_MATCH app.txt');
    process.exitCode = facts.files.length > 1 ? 0 : 10;`,
  );
  const commit = shop.commit(shop.repo, { 'db/1.sql': 'one\n', 'app.txt': 'two' });
  expect([await states(shop), shop.read(shop.home, 'heard')]).toEqual([{ db: 'pending' }, null]);
  expect((await shop.must('done')).proof.checkpoints).toBeUndefined();
  expect(JSON.parse(shop.read(shop.home, 'heard'))).toEqual({
    path: expect.stringMatching(/\/tmp\/reins-checkpoint-input-\w+\.json$/),
    mode: 0o600,
    facts: {
      v: 1,
      checkpoint: 'db',
      base: shop.tip(),
      commit,
      files: [{ path: 'db/1.sql', kind: 'added', binary: false, insertions: 1, deletions: 0 }],
    },
  });
  rmSync(join(shop.home, 'heard'));
  for (const command of ['proof verify', 'status']) await shop.must(command);
  expect([await states(shop), shop.read(shop.home, 'heard')]).toEqual([{ db: 'passed' }, null]);

  shop.commit(shop.repo, { 'db/2.sql': 'one' });
  expect((await shop.must('done --met db')).proof.checkpoints).toMatchObject([{ paths: ['db/1.sql'] }]);
  shop.commit(shop.repo, { 'db/2.sql': 'two' });
  await shop.must('done');
  expect([await states(shop), readdirSync(shop.env.TMPDIR)]).toEqual([{ db: 'met' }, []]);
});

test.each([
  ['echo oops >&2; exit 1', 'exited with 1, not 0 or 10 (oops)'],
  ['printf %300000s x; exit 10', 'printed more than 256 KiB'],
  ['node -e "setInterval(() => {}, 1000)"', 'was stopped after 10 s'],
])('when %j gives no verdict, the question is asked', async (command, fault) => {
  const wait = setTimeout;
  if (fault.includes('10 s'))
    vi.spyOn(globalThis, 'setTimeout').mockImplementation((act, ms, ...args) =>
      wait(act, ms === 10_000 ? 0 : ms, ...args),
    );
  const shop = onBranch(JOBS + checkpoint('db', `when = '${command}'`));
  shop.commit(shop.repo, { 'app.txt': 'two' });
  expect((await shop.must('done --met db')).proof.checkpoints).toMatchObject([{ met: true, undecided: true }]);
  expect((await shop.must('checkpoints')).checkpoints).toMatchObject([{ fault }]);
});

test('an answer carries over to a merge with the same content, and no further', async () => {
  const lines = (first, last) => ({ 'db/1.sql': `${first}\n2\n3\n4\n${last}\n` });
  const shop = project(DB, lines(1, 5));
  const [first, second] = [await shop.task('first', lines('one', 5)), await shop.task('second', lines(1, 'five'))];
  await shop.must(UNMET, first);
  expect(await shop.ask('proof verify', first)).toMatchObject({ status: 1, error: 'decision_required' });
  await shop.ask('done', second);
  expect(await shop.must('status', second)).toMatchObject({ next: { command: 'reins checkpoints' } });
  await shop.must('done --met db', second);
  shop.commit(shop.repo, { 'db/other.sql': '' });
  await shop.must('accept --yes --variance db', first);
  expect((await shop.must('proof verify')).proof.checkpoints).toMatchObject([{ met: false, paths: ['db/1.sql'] }]);

  const trunk = shop.tip();
  expect(await shop.ask('accept --yes', second)).toMatchObject({
    cause: 'checkpoint_open',
    checkpoints: [{ name: 'db', reopened: true }],
    next: { command: 'reins update' },
  });
  expect(shop.tip()).toBe(trunk);
  for (const command of ['update', 'done --met db', 'accept --yes']) await shop.must(command, second);
  // The record of who landed it outlives a later run.
  await shop.must('done --rerun');
  expect((await shop.must('proof show')).proof.landing).toMatchObject({ from: trunk });
});

test('a repeated done follows a grant that is given or revoked', async () => {
  const shop = project(DB);
  const path = await shop.proved('work');
  const next = async () => (await shop.must('done', path)).next.command;
  expect(await next()).toBe('reins accept');
  await shop.must('grant work --yes');
  expect(await next()).toBe('reins land');
  await shop.must('revoke work --yes');
  expect(await next()).toBe('reins accept');
});
