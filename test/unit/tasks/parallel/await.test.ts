import { expect, test } from 'vitest';
import { execute } from '../../../../src/cli/execute.ts';
import { GROUPS } from '../../../../src/cli/table.ts';
import { newHandle, parseHandle } from '../../../../src/tasks/jobs/handles.ts';
import { project } from '../../../support/tasks.ts';
import { DAY, namesIn, stateIn } from './support.ts';

const look = (shop, condition, options = {}) => shop.ask(`await ${condition} --timeout 0`, shop.repo, options);

const EXPIRED = { status: 124, error: 'wait_expired', met: false };

test('--green is met by a current Proof of the work, and --landed by its landing', async () => {
  const shop = project();
  await shop.must('done');
  const task = await shop.task('a');
  // The trunk's Proof is of the same commit, but the task has done nothing.
  expect(await look(shop, '--green a')).toMatchObject(EXPIRED);
  const commit = shop.commit(task, { 'a.txt': 'a' });
  await shop.must('done', task);
  expect(await look(shop, '--green agent/a')).toMatchObject({ status: 0, met: true, state: 'proved', commit });
  const { handle, next } = await look(shop, '--landed a');
  expect(next.command).toBe(`reins await --resume ${handle}`);
  shop.put(task, { 'a.txt': 'edited' });
  expect(await look(shop, '--green a')).toMatchObject(EXPIRED);
  shop.put(task, { 'a.txt': 'a' });
  await shop.must('accept a --yes');
  for (const condition of [`--resume ${handle.toLowerCase()}`, '--landed a', '--green agent/a'])
    expect(await look(shop, condition)).toMatchObject({ met: true, state: 'landed', task: 'a', commit });
});

test('a wait that is under way sees the trunk move, and sends a task to update', async () => {
  const shop = project();
  const cwd = await shop.task('a');
  let commit = '';
  const progress = () => {
    commit ||= shop.commit(shop.repo, { 'b.txt': 'b' });
  };
  const context = { cwd, env: shop.env, home: shop.home, now: Date.now, progress };
  const { stdout } = await execute(GROUPS, ['await', '--trunk-moved'], context, { json: true });
  expect(JSON.parse(stdout)).toMatchObject({ met: true, state: 'moved', commit, next: { command: 'reins update' } });
});

test('a handle keeps its baseline, for 7 days from its last use', async () => {
  const shop = project();
  const { handle } = await look(shop, '--trunk-moved');
  expect(await look(shop, `--resume ${handle}`)).toMatchObject({ ...EXPIRED, handle });
  shop.commit(shop.repo, { 'b.txt': 'b' });
  expect(await look(shop, '--trunk-moved')).toMatchObject(EXPIRED);
  const after = (days) => look(shop, `--resume ${handle}`, { now: () => Date.now() + days * DAY });
  expect(await after(6)).toMatchObject({ met: true });
  expect(await after(8)).toMatchObject({ status: 1, error: 'unknown_handle' });
});

test('at most 512 handles are kept, and none that has expired', async () => {
  const shop = project();
  for (let count = 0; count < 515; count++) shop.write(stateIn(shop, 'continuations', `${newHandle('C1')}.json`), '{}');
  await look(shop, '--trunk-moved');
  expect(namesIn(shop, 'continuations')).toHaveLength(512);
  const { handle } = await look(shop, '--trunk-moved', { now: () => Date.now() + 8 * DAY });
  expect(namesIn(shop, 'continuations')).toEqual([`${handle}.json`]);
});

test('a task that only follows the trunk has not landed; work that is merged by hand has', async () => {
  const shop = project();
  const task = await shop.task('a');
  shop.commit(shop.repo, { 'b.txt': 'b' });
  await shop.must('update', task);
  expect(await look(shop, '--landed a')).toMatchObject(EXPIRED);
  shop.commit(task, { 'given-up.txt': '' });
  shop.git(['reset', '-q', '--hard', 'main'], task);
  expect(await look(shop, '--landed a')).toMatchObject(EXPIRED);
  shop.commit(task, { 'a.txt': 'a' });
  shop.commit(shop.repo, { 'c.txt': 'c' });
  shop.git(['rebase', '-q', 'main'], task);
  const commit = shop.tip('agent/a');
  shop.git(['merge', '-q', '--no-ff', '-m', 'Merge', 'agent/a']);
  expect(await look(shop, '--landed a')).toMatchObject({ met: true, commit });
});

test('a plain branch counts as landed after it is merged and deleted, but not if it is only deleted', async () => {
  const shop = project();
  const handles = [];
  for (const name of ['kept', 'lost']) {
    shop.git(['switch', '-q', '-c', name, 'main']);
    shop.commit(shop.repo, { [name]: name });
    handles.push((await look(shop, `--landed ${name}`)).handle);
  }
  shop.git(['switch', '-q', 'main']);
  expect(await look(shop, '--green kept')).toMatchObject({ status: 2, error: 'no_checkout' });
  shop.git(['merge', '-q', 'kept']);
  shop.git(['branch', '-D', 'kept', 'lost']);
  expect(await look(shop, `--resume ${handles[0]}`)).toMatchObject({ met: true, branch: 'kept', task: null });
  expect(await look(shop, `--resume ${handles[1]}`)).toMatchObject({ status: 2, error: 'task_dropped' });
});

test('a parked task can still land but not be proved, and a dropped one ends the wait', async () => {
  const shop = project();
  await shop.task('a', { 'a.txt': 'a' });
  const { handle } = await look(shop, '--landed a');
  await shop.must('worktree park a');
  expect(await look(shop, `--resume ${handle}`)).toMatchObject(EXPIRED);
  expect(await look(shop, '--green a')).toMatchObject({ status: 2, next: { command: 'reins await --landed a' } });
  await shop.must('worktree drop a --force --yes');
  for (const condition of [`--resume ${handle}`, '--green a'])
    expect(await shop.ask(`await ${condition}`)).toMatchObject({ status: 2, error: 'task_dropped', met: false });
});

test('a wait whose handle cannot be saved still expires, and names a new wait', async () => {
  const shop = project();
  shop.write(stateIn(shop, 'continuations'), 'not a folder');
  expect(await look(shop, '--trunk-moved')).toMatchObject({
    ...EXPIRED,
    handle: null,
    next: { command: 'reins await --trunk-moved' },
  });
});

test('bad input is exit 1, by name', async () => {
  const shop = project();
  for (const [args, error] of [
    ['await', 'usage'],
    ['await --trunk-moved --green a', 'usage'],
    ['await --landed main', 'usage'],
    ['await --green nobody', 'unknown_task'],
    ['await --resume ../../config', 'bad_handle'],
    [`await --resume ${newHandle('R1')}`, 'bad_handle'],
    [`await --resume ${newHandle('C1')}`, 'unknown_handle'],
    [`progress ${newHandle('R1')}`, 'unknown_handle'],
  ])
    expect(await shop.ask(args), args).toMatchObject({ status: 1, error });
});

test('the checksum of a handle catches every wrong character', () => {
  const handle = newHandle('C1');
  expect(parseHandle('C1', handle.replaceAll('0', 'o').replaceAll('1', 'l'))).toBe(handle);
  for (const at of [3, 4, 5, 6, 8, 9, 10, 11, 13, 14])
    for (const digit of '0123456789ABCDEFGHJKMNPQRSTVWXYZ'.replace(handle[at], ''))
      expect(() => parseHandle('C1', handle.slice(0, at) + digit + handle.slice(at + 1))).toThrow('checksum');
});
