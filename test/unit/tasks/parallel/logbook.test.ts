import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { coreRows, covers, DEFAULT_LAYOUT } from '../../../../src/config/ownership.ts';
import { BIN, ROOT } from '../../../support/sandbox.ts';
import { JOBS, killPoints, person, project } from '../../../support/tasks.ts';
import { DAY, entriesOf, eventually, namesIn, PAUSE, pauseIn, stateIn } from './support.ts';

/** It fails while there is a file `red` in the home folder, which is no part of the tree. */
const MOODY = `[jobs]\ntest = 'echo private-output; test ! -e "$HOME/red" && test ! -e broken'\n`;

const kinds = async (shop) => (await shop.must('patterns')).findings.map(({ kind }) => kind);

test('the logbook holds outcomes and keyed digests, and no command, output, path or object name', async () => {
  const [shop, twin] = [project(MOODY), project(MOODY)];
  await twin.must('done');
  await shop.must('done');
  shop.commit(shop.repo, { broken: 'private-code' });
  await shop.ask('done');
  const [passed, failed] = entriesOf(shop);
  expect(failed).toMatchObject({ v: 1, verb: 'done', branch: 'main', outcome: 'failed', error: 'job_failed' });
  expect(failed.jobs[0].job).toBe(passed.jobs[0].job);
  expect(failed.jobs[0].tree).not.toBe(passed.jobs[0].tree);
  const text = JSON.stringify([passed, failed]);
  for (const secret of ['private', 'echo', 'broken', shop.root, shop.tip(), shop.tip('HEAD^{tree}')])
    expect(text).not.toContain(secret);
  for (const digest of ['job', 'tree']) expect(text).not.toContain(entriesOf(twin)[0].jobs[0][digest]);
  expect(statSync(stateIn(shop, 'validation-hmac-key')).mode & 0o777).toBe(0o600);
});

test('a job is flaky if it fails and passes on the same files, and not if an edit came between', async () => {
  const shop = project(MOODY);
  shop.put(shop.repo, { broken: '' });
  await shop.ask('test');
  rmSync(join(shop.repo, 'broken'));
  await shop.must('done');
  expect((await shop.must('patterns')).insufficient.map(({ kind }) => kind)).toContain('flaky_job');
  expect(await kinds(shop)).not.toContain('flaky_job');
  shop.write('red', '');
  await shop.ask('test', await shop.task('a'));
  expect(await kinds(shop)).toContain('flaky_job');
});

test('--stats counts real tasks, and leaves out CI and the setup branch', async () => {
  const shop = project();
  let clock = Date.now() - 3_600_000;
  const at = { now: () => clock };
  const { path } = await shop.must('start --name a', shop.repo, at);
  shop.commit(path, { 'a.txt': 'a' });
  await shop.must('done --ci', path, at);
  await shop.must('test', path, { ...at, env: { CI: 'true' } });
  await shop.must('done', path, at);
  clock += 600_000;
  await shop.must('accept a --yes', shop.repo, at);
  await shop.must('accept a --yes', shop.repo, at);
  shop.git(['switch', '-q', '-c', 'reins-setup']);
  await shop.must('test');
  expect(await shop.must('patterns --stats')).toMatchObject({
    ignored: 3,
    stats: { started: 1, landings: 1, cycle: { tasks: 1, medianMs: 600_000 }, done: { passed: 1, failed: 0 } },
  });
});

test("a standard's fresh readings are recorded, also one that breaches it, and make a trend", async () => {
  const standard = `[standards.size]\nrun = 'read n < size; echo REINS_METRIC size $n'\ndirection = "down"\nlimit = 8\n`;
  const shop = project(JOBS + standard, { size: '5\n' });
  await shop.must('done');
  await shop.must('standards');
  shop.commit(shop.repo, { size: '7\n' });
  await shop.must('standards');
  shop.commit(shop.repo, { size: '9\n' });
  expect((await shop.ask('done')).error).toBe('standard_breached');
  expect(entriesOf(shop).flatMap(({ measurements }) => measurements)).toEqual(
    [5, 7, 9].map((value) => ({ name: 'size', direction: 'down', value })),
  );
  expect((await shop.must('patterns')).findings).toMatchObject([{ subject: 'size', evidence: { improved: false } }]);
});

test('record_logbook = false records nothing, in the main checkout or a task', async () => {
  const shop = project();
  const task = await shop.task('a', { 'a.txt': 'a' });
  rmSync(stateIn(shop, 'logbook'), { recursive: true });
  shop.put(shop.repo, { 'reins.toml': `${JOBS}[project]\nrecord_logbook = false\n` });
  await shop.must('test');
  await shop.must('done', task);
  expect(namesIn(shop, 'logbook')).toEqual([]);
  expect((await shop.text('patterns')).stdout).toMatch(/insufficient.*record_logbook = false/s);
});

test.each(['logbook', 'operations', 'validation-hmac-key/a', 'logbook-lifecycle.lock/a'])(
  'a result stands when %s is in the way of the records',
  async (path) => {
    const shop = project();
    shop.write(stateIn(shop, path), 'in the way');
    expect(await shop.must('done')).toMatchObject({ warnings: [], proof: { commit: shop.tip() } });
    shop.put(shop.repo, { broken: '' });
    expect(await shop.ask('test')).toMatchObject({ status: 1, error: 'job_failed' });
  },
);

test('there is a file a month for 24 months, and a torn line costs only itself', async () => {
  const shop = project();
  const on = (date) => ({ now: () => Date.parse(date) });
  for (const date of ['2030-01-31', '2030-02-01']) await shop.must('test', shop.repo, on(date));
  shop.write(stateIn(shop, 'logbook/2032-01.jsonl'), '{"v":1,"time":"20');
  await shop.must('test', shop.repo, on('2032-01-15'));
  expect(namesIn(shop, 'logbook').sort()).toEqual(['2030-02.jsonl', '2032-01.jsonl']);
  expect(await shop.must('patterns', shop.repo, on('2032-01-16'))).toMatchObject({
    runs: 1,
    warnings: [expect.stringContaining('1 unreadable line')],
  });
  expect((await shop.must('patterns --days 800', shop.repo, on('2032-01-16'))).runs).toBe(2);
});

test('seal archives and reset deletes, only when a person says so in a terminal', async () => {
  const shop = project();
  const agreeing = { terminal: person(true), now: () => 1_900_000_000_000 };
  await shop.must('test');
  for (const how of ['seal', 'reset']) {
    expect(await shop.ask(`patterns ${how}`)).toMatchObject({ status: 2, error: 'confirmation_required' });
    expect(await shop.ask(`patterns ${how} --yes`)).toMatchObject({ status: 1, error: 'usage' });
    expect((await shop.must(`patterns ${how} --dry-run`, shop.repo, agreeing)).applied).toBe(false);
    expect((await shop.must(`patterns ${how}`, shop.repo, { terminal: person(false) })).applied).toBe(false);
  }
  const first = (await shop.must('patterns seal', shop.repo, agreeing)).archive;
  expect((await shop.must('patterns seal', shop.repo, agreeing)).applied).toBe(false);
  await shop.must('test');
  await shop.must('test');
  const second = (await shop.must('patterns seal', shop.repo, agreeing)).archive;
  await shop.must('test');
  await shop.must('patterns reset', shop.repo, agreeing);
  expect((await shop.must('patterns')).runs).toBe(0);
  const years = { now: () => Date.now() + 900 * DAY };
  expect((await shop.must(['patterns', '--logbook-file', first], shop.repo, years)).runs).toBe(1);
  expect((await shop.must(['patterns', '--logbook-file', second])).runs).toBe(2);
  for (const name of [stateIn(shop, 'logbook-archives', first), `../logbook-archives/${first}`, 'other.jsonl'])
    expect(await shop.ask(['patterns', '--logbook-file', name])).toMatchObject({ status: 1, error: 'unknown_archive' });

  await shop.ask('await --trunk-moved --timeout 0');
  await shop.must('test');
  const rows = coreRows(DEFAULT_LAYOUT).filter(({ area }) => area === 'git');
  const written = readdirSync(stateIn(shop), { recursive: true })
    .map((name) => stateIn(shop, name))
    .flatMap((path) => (statSync(path).isFile() ? relative(join(shop.repo, '.git'), path) : []));
  expect(written.filter((path) => !rows.some((row) => covers(row, path)))).toEqual([]);
});

test('they refuse while a command runs, and reset deletes only what the person was shown', async () => {
  const shop = project(`[jobs]\ntest = '${PAUSE}'\nlint = "true"\n`);
  const pause = pauseIn(shop);
  await shop.must('prepare');
  let running = null;
  const begin = () => {
    running = shop.must('test');
    return eventually(async () => expect((await shop.must('progress')).run.state).toBe('running'));
  };
  for (const [how, terminal] of [
    ['seal', person(true, begin)],
    ['reset', person(true)],
  ])
    expect(await shop.ask(`patterns ${how}`, shop.repo, { terminal })).toMatchObject({ error: 'commands_running' });
  await pause.open();
  await running;
  const terminal = person(true, () => shop.must('prepare'));
  expect(await shop.ask('patterns reset', shop.repo, { terminal })).toMatchObject({ error: 'logbook_changed' });
  expect(entriesOf(shop)).toHaveLength(3);
});

/** Makes the program believe that a person is there, and has them answer yes. */
const AT_A_TERMINAL = `data:text/javascript,process.stdin.isTTY = process.stderr.isTTY = true; process.stdin.setRawMode = () => {};`;

test.each(['seal', 'reset'])('%s, killed at any write, is whole or undone after the next command', async (how) => {
  const shop = project();
  for (const back of [40, 0]) await shop.must('test', shop.repo, { now: () => Date.now() - back * DAY });
  const original = entriesOf(shop);
  const saved = join(shop.home, 'saved');
  cpSync(stateIn(shop), saved, { recursive: true });
  let kills = 0;
  for (const point of killPoints(3)) {
    rmSync(stateIn(shop), { recursive: true });
    cpSync(saved, stateIn(shop), { recursive: true });
    const args = ['--import', join(ROOT, 'test/support/kill-at.mjs'), '--import', AT_A_TERMINAL, BIN, 'patterns', how];
    const env = { ...shop.env, KILL_AT: String(point) };
    const { signal, status } = spawnSync(process.execPath, args, { cwd: shop.repo, env, input: 'y' });
    const { archives, warnings } = await shop.must('patterns');
    expect([warnings, namesIn(shop, 'logbook-recovery'), namesIn(shop, 'logbook-archives')]).toEqual([
      [],
      [],
      archives,
    ]);
    const sealed = archives.flatMap((name) =>
      shop
        .read(stateIn(shop, 'logbook-archives', name))
        .trim()
        .split('\n'),
    );
    const left = [...entriesOf(shop), ...sealed.map((line) => JSON.parse(line))];
    expect(left).toEqual(how === 'reset' && !left.length ? [] : original);
    if (!signal) {
      expect([status, entriesOf(shop), kills > 0]).toEqual([0, [], true]);
      break;
    }
    kills++;
  }
});
