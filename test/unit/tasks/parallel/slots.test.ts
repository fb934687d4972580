import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BIN, sandbox } from '../../../support/sandbox.ts';
import { JOBS, project } from '../../../support/tasks.ts';
import { entriesOf, eventually, launch, namesIn, stateIn } from './support.ts';

const tickets = (shop) => namesIn(shop, 'test-slots').filter((name) => /^\d/.test(name));

/** Joins the line, notes its name once it runs, and keeps the slot until `finish`. */
async function queued(shop, name, script = 'read _; true') {
  const run = launch(shop, ['queue', '--', '/bin/sh', '-c', `echo ${name} >> "$HOME/runs"; ${script}`]);
  await eventually(() => expect(tickets(shop).some((ticket) => ticket.includes(`-${run.child.pid}-`))).toBe(true));
  return { ...run, finish: () => run.child.stdin.end() && run.ended };
}

const ran = (shop, names) => eventually(() => expect(shop.runs()).toEqual(names));

const phaseBecomes = (shop, phase, cwd = shop.repo) =>
  eventually(async () => {
    const { run } = await shop.must('progress', cwd);
    expect(run.phase).toMatch(phase);
    return run;
  });

test('slots go in order of arrival, and a killed holder or waiter blocks nobody', async () => {
  const shop = project();
  const line = {};
  for (const name of ['a', 'b', 'c', 'd', 'e']) line[name] = await queued(shop, name);
  await ran(shop, ['a']);
  line.b.child.kill('SIGKILL');
  await line.b.ended;
  line.a.child.kill('SIGKILL');
  await ran(shop, ['a', 'c']);
  line.f = await queued(shop, 'f');
  for (const name of ['c', 'd', 'e', 'f']) {
    await eventually(() => expect(shop.runs().at(-1)).toBe(name));
    expect(await line[name].finish()).toBe(0);
  }
  expect(shop.runs()).toEqual(['a', 'c', 'd', 'e', 'f']);
  expect(tickets(shop)).toEqual([]);
});

test("the main checkout sets the number of slots, and a task's done waits for any one of them", async () => {
  const shop = project(`${JOBS}lint = 'echo lint >> "$HOME/runs"'\n[gate]\nconcurrent_test_runs = 2\n`);
  const task = await shop.task('a', { 'reins.toml': shop.read(shop.repo, 'reins.toml').replace('= 2', '= 0') });
  await queued(shop, 'first');
  await ran(shop, ['first']);
  const second = await queued(shop, 'second');
  const done = shop.must('done', task);
  await phaseBecomes(shop, /^Waiting for a test slot \(2 ahead/, task);
  await eventually(() => expect(shop.runs().sort()).toEqual(['first', 'lint', 'second']));
  await second.finish();
  await done;
  expect(shop.runs().at(-1)).toBe('test');
  expect(entriesOf(shop).at(-1).waitedMs).toBeGreaterThan(0);
});

test('a job has not started, nor has its clock, while it waits; and a failing check ends the wait', async () => {
  const shop = project(`${JOBS}lint = 'until test -e "$HOME/go"; do /bin/sleep 0.05; done; false'\n`);
  await queued(shop, 'holder');
  await ran(shop, ['holder']);
  const done = shop.ask('done');
  const { jobs } = await phaseBecomes(shop, /^Waiting for a test slot/);
  expect(jobs.find(({ name }) => name === 'test')).toMatchObject({ status: 'pending', started: null });
  shop.write('go', '');
  expect((await done).jobs.map(({ status }) => status)).toEqual(['failed', 'skipped']);
  expect(tickets(shop)).toHaveLength(1);
});

test('nothing waits with a cap of 0, or with REINS_TEST_SLOT=1', async () => {
  const shop = project();
  await queued(shop, 'holder');
  await ran(shop, ['holder']);
  await shop.must('test', shop.repo, { env: { REINS_TEST_SLOT: '1' } });
  shop.put(shop.repo, { 'reins.toml': `${JOBS}[gate]\nconcurrent_test_runs = 0\n` });
  await shop.must('test');
  expect(shop.runs()).toEqual(['holder', 'test', 'test']);
});

test('jobs may use reins queue: a test shares its slot, and a check that a test needs gets its own', async () => {
  const shop = project(`[jobs]
test = "reins queue -- reins queue -- true"
lint = "reins queue -- true"
e2e = { run = 'test "$REINS_TEST_SLOT" = 1', stage = "test", needs = ["lint"] }
`);
  expect((await shop.must('done')).warnings).toEqual([]);
  expect(tickets(shop)).toEqual([]);
});

test('a done inside a slot gives that up when the done that it waits for wants it', async () => {
  const shop = project();
  const holder = await queued(shop, 'holder', `read _; node "${BIN}" done --rerun`);
  await ran(shop, ['holder']);
  const outside = shop.must('done');
  await phaseBecomes(shop, /^Waiting for a test slot/);
  expect(await holder.finish()).toBe(0);
  await outside;
  expect(shop.runs()).toEqual(['holder', 'test', 'test']);
});

test('slots that cannot be used give a warning, and the tests run', async () => {
  const shop = project();
  shop.write(stateIn(shop, 'test-slots'), 'not a folder');
  const warning = expect.stringContaining('without a test slot');
  expect((await shop.must('done')).warnings).toEqual([warning]);
  expect(shop.run(['queue', '--', 'node', '-p', '1'])).toMatchObject({ status: 0, stdout: '1\n', stderr: warning });
  shop.put(shop.repo, { broken: '' });
  expect(await shop.ask('test')).toMatchObject({ error: 'job_failed', detail: warning });
});

test("queue passes on arguments, streams and the exit code, and adds nothing to the command's output", () => {
  const box = sandbox();
  const script = 'read line; echo "$line $#:$1:$2:$3"; echo oops >&2; exit 7';
  const command = ['/bin/sh', '-c', script, 'sh', '--json', '', '-h'];
  for (const fence of [['--'], []])
    expect(box.run(['queue', ...fence, ...command], { input: 'in\n' })).toMatchObject({
      status: 7,
      stdout: 'in 3:--json::-h\n',
      stderr: 'oops\n',
    });
  const { stdout, stderr, status } = box.run(['queue', '--json', '--', ...command], { input: 'in\n' });
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, error: 'command_failed', code: 7 });
  expect([status, stderr]).toEqual([7, 'in 3:--json::-h\noops\n']);
  expect(box.run(['queue', '--', '/bin/sh', '-c', 'kill -s KILL $$']).status).toBe(137);
  expect(box.run(['queue', '--', 'npm test'])).toMatchObject({
    status: 127,
    stderr: expect.stringContaining("Next: reins queue -- sh -c 'npm test'"),
  });
  expect(box.run(['queue', '--', box.write(join(box.repo, 'text'), '')]).status).toBe(126);
  expect(box.run(['queue', '--', 'node', '-p', '1'], { cwd: box.home })).toMatchObject({ status: 0, stdout: '1\n' });
});

test.each(['SIGTERM', 'SIGINT', 'SIGHUP'])('queue hands %s to its command, and ends as that does', async (signal) => {
  const shop = project();
  const script = `process.on('${signal}', () => process.exit(9)); fs.writeFileSync(os.homedir() + '/runs', 'ready'); process.stdin.resume()`;
  const { child, ended } = launch(shop, ['queue', '--', 'node', '-e', script]);
  await ran(shop, ['ready']);
  child.kill(signal);
  expect(await ended).toBe(9);
  expect(tickets(shop)).toEqual([]);
});
