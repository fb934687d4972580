import { expect, test } from 'vitest';
import { JOBS, project } from '../../../support/tasks.ts';
import { DAY, eventually, launch, namesIn, PAUSE, pauseIn, stateIn } from './support.ts';

const REPORTING = `[gate]
fail_fast = false
[jobs]
lint = "echo bad >&2; exit 3"
test = '''
echo 'REINS_PROGRESS {"done": 1, "total": 8}'
printf 'REINS_PROGRESS {"done": 3, "total": 8, "message": "\\\\u001b[2Jlogin", "deep": {"a": 1}}\\r\\n'
echo 'REINS_PROGRESS {"done": 4'; echo 'REINS_PROGRESS [5]'; echo 'see REINS_PROGRESS {"done": 6}'
${PAUSE}'''
`;

test('a run shows its phase, counts, failures and reports while it lasts, and then its result', async () => {
  const shop = project(REPORTING);
  const pause = pauseIn(shop);
  const task = await shop.task('a', { 'a.txt': 'a' });
  const done = shop.ask('done', task);
  const { handle } = await eventually(async () => {
    const { run } = await shop.must('progress', task);
    expect(run).toMatchObject({ state: 'running', verb: 'done', branch: 'agent/a', failures: ['lint'], result: null });
    expect(run.jobs[1].report).toEqual({ done: 3, total: 8, message: 'login' });
    expect(run.counts).toEqual({ total: 2, finished: 1, failed: 1 });
    return run;
  });
  expect((await shop.must('progress')).others[0]).toMatchObject({ handle, state: 'running', checkout: task });
  expect((await shop.text(['progress', handle])).stdout).toMatch(
    /failed +lint .*exit code 3.*running +test .*3\/8, login/s,
  );

  await pause.open();
  const { detail } = await done;
  expect(await shop.must(['progress', handle])).toMatchObject({
    run: { state: 'finished', result: { ok: false, error: 'job_failed', code: 1, detail } },
    next: { command: expect.stringMatching(/^cd .* -c 'echo bad >&2; exit 3'$/) },
  });
});

test('a run that was killed reads as unfinished', async () => {
  const shop = project(`[jobs]\ntest = '${PAUSE}'\n`);
  pauseIn(shop);
  const { child, ended } = launch(shop, ['test']);
  await eventually(async () => expect((await shop.must('progress')).run.jobs[0].status).toBe('running'));
  child.kill('SIGKILL');
  await ended;
  expect(await shop.must('progress')).toMatchObject({ run: { state: 'unfinished' }, next: { command: 'reins test' } });
  expect((await shop.text('progress')).stdout).toMatch(/is unfinished.*\n {2}unfinished +test/s);
});

test("a landing's journal outlives its worktree; a repeated done and a dry run write nothing", async () => {
  const shop = project();
  const task = await shop.proved('a');
  const records = () => [namesIn(shop, 'operations'), shop.read(stateIn(shop, 'logbook', namesIn(shop, 'logbook')[0]))];
  const before = records();
  await shop.must('done', task);
  await shop.must('accept --dry-run', task);
  expect(records()).toEqual(before);
  await shop.must('accept --yes', task);
  const [{ handle, verb }] = (await shop.must('progress')).others;
  expect(verb).toBe('accept');
  expect((await shop.must(['progress', handle])).run.result.detail).toContain('a has landed on main');
});

test('journals last 7 days, and a damaged one is passed over', async () => {
  const shop = project(JOBS);
  await shop.must('test');
  shop.write(stateIn(shop, 'operations/R1-0000-0000-00.json'), '{"v": 1, "han');
  expect(await shop.must('progress')).toMatchObject({ run: { verb: 'test' }, others: [] });
  const later = { now: () => Date.now() + 8 * DAY };
  expect((await shop.must('progress', shop.repo, later)).run).toBeNull();
  await shop.must('prepare', shop.repo, later);
  const { run } = await shop.must('progress', shop.repo, later);
  expect(namesIn(shop, 'operations')).toEqual([`${run.handle}.json`]);
});
