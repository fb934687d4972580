import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { withLock } from '../../../src/base/lock.ts';
import { ROOT, sandbox } from '../../support/sandbox.ts';

const lockIn = (box) => join(box.home, 'new/a.lock');

test('callers in one process take turns', async () => {
  const path = lockIn(sandbox());
  let count = 0;
  const increment = async () => {
    const seen = count;
    await yieldTurn();
    count = seen + 1;
  };
  await Promise.all([1, 2, 3, 4, 5].map(() => withLock(path, increment)));
  expect(count).toBe(5);
});

test('work that throws frees the lock', async () => {
  const path = lockIn(sandbox());
  await expect(withLock(path, () => Promise.reject(new Error('Oops')))).rejects.toThrow('Oops');
  expect(await withLock(path, () => 'free', { waitMs: 0 })).toBe('free');
});

test('a lock file full of rubbish still locks', async () => {
  const path = sandbox().write('a.lock', 'rubbish '.repeat(200));
  const second = () => withLock(path, () => 'both held it', { waitMs: 0 }).catch(({ kind }) => kind);
  expect(await withLock(path, second)).toBe('lock_timeout');
});

test('a live holder is waited for until the limit, and a killed one frees the lock', async () => {
  const box = sandbox();
  const path = lockIn(box);
  const script = `
    import { withLock } from './src/base/lock.ts';
    await withLock(process.argv[1], () => new Promise((done) => { console.log('held'); setInterval(done, 1e6); }));`;
  const holder = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, path], {
    cwd: ROOT,
    env: box.env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');

  await expect(withLock(path, () => {}, { waitMs: 50 })).rejects.toMatchObject({ kind: 'lock_timeout', exitCode: 124 });
  expect(await withLock(path, () => holder.killed, { onWait: () => holder.kill('SIGKILL') })).toBe(true);
});
