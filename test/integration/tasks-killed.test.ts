import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { BIN } from '../support/sandbox.ts';
import { JOBS, killPoints, project, RESOURCE } from '../support/tasks.ts';

const PRELOAD = join(import.meta.dirname, 'support/kill-at-step.mjs');
const STRIDE = 6;
const CONFIG = `${JOBS}${RESOURCE}[worktree]\ninherit_env = ["KEY"]\nsetup.steps = ['echo step >> .env.steps']\n`;

function stocked(files = {}) {
  const shop = project(CONFIG, { 'old.txt': 'old\n', ...files });
  shop.put(shop.repo, { '.env': 'KEY=secret\n' });
  return shop;
}

/** Kills the command at its steps, each time in a fresh copy of the sandbox. Returns the last step that it reached. */
async function atAnyStep(shop, args, cwd, check) {
  const saved = `${shop.root}.saved`;
  spawnSync('cp', ['-a', shop.root, saved]);
  let reached = 0;
  try {
    for (const step of killPoints(STRIDE)) {
      const env = { ...shop.env, KILL_AT_STEP: String(step) };
      const { signal, status } = spawnSync(process.execPath, ['--import', PRELOAD, BIN, ...args], { cwd, env });
      if (signal !== 'SIGKILL') {
        expect(status).toBe(0);
        expect(reached).toBeGreaterThan(0);
        return reached;
      }
      reached = step;
      await check().catch((error) => {
        error.message = `After a kill at step ${step}: ${error.message}`;
        throw error;
      });
      rmSync(shop.root, { recursive: true });
      spawnSync('cp', ['-a', saved, shop.root]);
    }
  } finally {
    rmSync(saved, { recursive: true });
  }
}

async function expectLandedOnce(shop, submitted, movesBefore) {
  expect(shop.git(['branch', '--contains', submitted])).toBe('* main');
  expect(shop.git(['reflog', 'main']).split('\n')).toHaveLength(movesBefore + 1);
  expect(shop.git(['status', '--porcelain'])).toBe('');
  expect(shop.read(shop.repo, 'app.txt')).toBe('two\n');
  expect((await shop.must('proof show main')).proof.landing.submitted).toBe(submitted);
  expect(shop.traces()).toEqual([]);
  shop.git(['fsck', '--strict']);
}

async function readyToLand(shop) {
  const path = await shop.task('a');
  rmSync(join(path, 'old.txt'));
  const submitted = shop.commit(path, { 'app.txt': 'two\n', 'new/one.txt': '1\n', 'new/two.txt': '2\n' });
  await shop.must('done', path);
  return { path, submitted };
}

test.each([
  ['a fast-forward', false],
  ['a merge with a trunk that has moved', true],
])('accept of %s, killed at any step, lands once when it is run again', async (_, moved) => {
  const shop = stocked();
  const { path, submitted } = await readyToLand(shop);
  if (moved) shop.commit(shop.repo, { 'other.txt': 'other\n' });
  const steps = await atAnyStep(shop, ['accept', '--yes'], path, async () => {
    await (existsSync(path) ? shop.must('accept --yes', path) : shop.must('accept a --yes'));
    await expectLandedOnce(shop, submitted, moved ? 2 : 1);
  });
  expect(steps).toBeGreaterThan(15);
});

test('accept, killed at any step, does not stop another task from landing', async () => {
  const shop = stocked();
  const { path } = await readyToLand(shop);
  const other = await shop.proved('b');
  await atAnyStep(shop, ['accept', '--yes'], path, async () => {
    await shop.must('accept --yes', other);
    expect(shop.git(['status', '--porcelain'])).toBe('');
    await shop.must('accept a --yes');
    expect([shop.read(shop.repo, 'app.txt'), shop.read(shop.repo, 'b.txt')]).toEqual(['two\n', 'b']);
    expect(shop.git(['reflog', 'main']).split('\n')).toHaveLength(3);
    expect(shop.traces()).toEqual([]);
  });
});

test('a grant is spent exactly if the trunk moved, wherever its landing is killed', async () => {
  const shop = stocked();
  const { path, submitted } = await readyToLand(shop);
  await shop.must('grant a --yes');
  const seen = new Set();
  await atAnyStep(shop, ['land'], path, async () => {
    const hasMoved = shop.tip() === submitted;
    seen.add(hasMoved);
    expect((await shop.must('worktree list')).tasks.filter(({ grant }) => grant)).toHaveLength(hasMoved ? 0 : 1);
    if (!hasMoved) {
      await shop.must('revoke a --yes');
      expect((await shop.ask('accept a')).error).toBe('confirmation_required');
      await shop.must('grant a --yes');
    }
    expect(await shop.must('land a')).toMatchObject({ landed: true, resumed: hasMoved });
    await expectLandedOnce(shop, submitted, 1);
    expect((await shop.must('proof show main')).proof.landing.authority).toBe('task');
  });
  expect(seen.size).toBe(2);
});

test('an emergency landing, killed at any step, lands once and is on record', async () => {
  const shop = stocked();
  const path = await shop.task('a', { broken: '' });
  const commit = shop.tip('agent/a');
  const args = ['accept', 'emergency', 'a', '--reason', 'Down'];
  const { token } = await shop.must([...args, '--dry-run']);
  await atAnyStep(shop, [...args, '--token', token, '--yes'], path, async () => {
    await shop.must(shop.tip() === commit ? 'accept a' : [...args, '--token', token, '--yes']);
    expect(await shop.ask('proof show main')).toMatchObject({ exception: { commit, reason: 'Down' } });
    expect([shop.git(['status', '--porcelain']), shop.traces()]).toEqual(['', []]);
  });
});

test('start, killed at any step, gives one whole task when it is run again', async () => {
  const shop = stocked();
  const steps = await atAnyStep(shop, ['start', '--name', 'a'], shop.repo, async () => {
    const { ok, error, path } = await shop.ask('start --name a');
    // Killed as it exited, it had finished.
    expect(ok || error).toBeOneOf([true, 'name_taken']);
    expect([shop.read(path, '.env.steps'), shop.read(path, 'app.txt')]).toEqual(['step\n', 'one\n']);
    expect(shop.read(path, '.env')).toContain('KEY=secret');
    expect(shop.resources()).toEqual(['shop-a-db.db']);
    expect(shop.refs('refs/reins')).toEqual([]);
    await shop.must('worktree drop a --yes');
    expect(shop.traces()).toEqual([]);
  });
  expect(steps).toBeGreaterThan(10);
});

test('what a killed start left is cleared away by prune too', async () => {
  const shop = stocked();
  await atAnyStep(shop, ['start', '--name', 'a'], shop.repo, async () => {
    await shop.must('worktree prune --yes');
    const { tasks } = await shop.must('worktree list');
    if (tasks.length) expect(tasks).toMatchObject([{ id: 'a', state: 'empty' }]);
    else expect(shop.traces()).toEqual([]);
  });
});

test('a forced drop, killed at any step, loses no work', async () => {
  const shop = stocked();
  const path = await shop.task('a', { 'app.txt': 'two\n' });
  shop.put(path, { 'draft.txt': 'draft' });
  await atAnyStep(shop, ['worktree', 'drop', '--force', '--yes'], path, async () => {
    expect((await shop.ask('worktree drop a --force --yes')).error).toBeOneOf([undefined, 'unknown_task']);
    const saved = shop.refs('refs/reins/recovery').at(-1);
    expect(shop.git(['show', `${saved}:draft.txt`, `${saved}:app.txt`])).toBe('drafttwo');
    expect(shop.traces()).toEqual([]);
  });
});

/** Runs reins in a process group of its own, which a hook or a filter then kills whole, Git included, once. */
async function killedInsideGit(shop, args, cwd) {
  shop.write('armed', '');
  const child = spawn(process.execPath, [BIN, ...args], { cwd, env: shop.env, detached: true, stdio: 'ignore' });
  expect((await once(child, 'exit'))[1]).toBe('SIGKILL');
}

const KILL = 'if test -e "$HOME/armed"; then /bin/rm "$HOME/armed"; kill -s KILL 0; fi';

/** Reruns a command, deleting each lock file that it names as a person would. Returns those. */
async function rerunPastLocks(shop, args) {
  const named = [];
  for (let result = await shop.ask(args); !result.ok; result = await shop.ask(args)) {
    expect(result.detail).toContain(`lock file ${result.lock} `);
    named.push(result.lock.slice(shop.repo.length));
    rmSync(result.lock); // This throws if reins has removed it.
  }
  return named;
}

test.each([
  ['prepared', 'refs/heads/main', '/.git/refs/heads/main.lock'],
  ['committed', 'refs/heads/main', undefined],
  ['prepared', 'refs/notes/reins', '/.git/refs/notes/reins.lock'],
  ['prepared', 'refs/heads/agent/a', '/.git/refs/heads/agent/a.lock'],
])('accept killed with Git, when the change of a ref is %s (%s), names what Git left', async (state, ref, lock) => {
  const shop = stocked();
  const { path, submitted } = await readyToLand(shop);
  shop.hook(
    'reference-transaction',
    `while read -r _ _ ref; do if test "$1 $ref" = "${state} ${ref}"; then ${KILL}; fi; done`,
  );
  await killedInsideGit(shop, ['accept', '--yes'], path);
  const named = await rerunPastLocks(shop, 'accept a --yes');
  expect(named).toEqual(lock ? expect.arrayContaining([lock]) : []);
  await expectLandedOnce(shop, submitted, 1);
});

test('accept killed between the two refs of its transaction does not land again', async () => {
  const shop = stocked();
  const { path, submitted } = await readyToLand(shop);
  shop.hook(
    'reference-transaction',
    `while read -r _ _ ref; do if test "$ref" = refs/heads/main; then ${KILL}; fi; done`,
  );
  await killedInsideGit(shop, ['accept', '--yes'], path);
  // Git commits a transaction by renaming each lock in turn. This is the first of them.
  renameSync(join(shop.repo, '.git/refs/heads/main.lock'), join(shop.repo, '.git/refs/heads/main'));
  expect(await rerunPastLocks(shop, 'accept a')).toEqual([expect.stringContaining('acceptance-transactions')]);
  expect([shop.tip(), shop.git(['status', '--porcelain']), shop.traces()]).toEqual([submitted, '', []]);
});

const killOnCheckoutOf = (shop, file) => {
  shop.write(join(shop.repo, '.git/info/attributes'), `${file} filter=killer\n`);
  shop.git(['config', 'filter.killer.smudge', `${KILL}; /bin/cat`]);
};

test('accept killed halfway through the files of the main checkout finishes them, and spares an edit made since', async () => {
  const shop = stocked();
  const { path, submitted } = await readyToLand(shop);
  killOnCheckoutOf(shop, 'new/two.txt');
  await killedInsideGit(shop, ['accept', '--yes'], path);
  expect([shop.read(shop.repo, 'new/one.txt'), shop.read(shop.repo, 'new/two.txt')]).toEqual(['1\n', null]);
  const lock = join(shop.repo, '.git/index.lock');
  expect(await shop.ask('accept', path)).toMatchObject({ error: 'partial_acceptance', landed: true, lock });
  rmSync(lock);

  shop.put(shop.repo, { 'app.txt': 'mine\n' });
  expect(await shop.ask('accept', path)).toMatchObject({ error: 'partial_acceptance', paths: ['app.txt'] });
  expect(shop.read(shop.repo, 'app.txt')).toBe('mine\n');
  rmSync(join(shop.repo, 'app.txt'));
  await shop.must('accept', path);
  await expectLandedOnce(shop, submitted, 1);
});

test('start killed halfway through its checkout names the lock that Git left, and then starts afresh', async () => {
  const shop = stocked();
  killOnCheckoutOf(shop, 'old.txt');
  await killedInsideGit(shop, ['start', '--name', 'a'], shop.repo);
  expect(await rerunPastLocks(shop, 'start --name a')).toEqual(['/.git/worktrees/a/index.lock']);
  expect(shop.git(['status', '--porcelain'], `${shop.repo}.worktrees/a`)).toBe('');
  await shop.must('worktree drop a --yes');
  expect(shop.traces()).toEqual([]);
});

const isAlive = (pid) =>
  /^[^Z]/.test(spawnSync('sh', ['-c', `cut -d' ' -f3 /proc/${pid}/stat`], { encoding: 'utf8' }).stdout);

test('a set-up step does not outlive a killed start, and work done in that worktree since is kept', async () => {
  const shop = project(
    `${JOBS}[worktree.setup]\nsteps = ['test -e "$HOME/pid" || { echo $$ > "$HOME/pid"; exec /bin/sleep 600; }']\n`,
  );
  const child = spawn(process.execPath, [BIN, 'start', '--name', 'a'], { cwd: shop.repo, env: shop.env });
  const pid = await vi.waitUntil(() => Number(shop.read(shop.home, 'pid')), 60_000);
  expect(isAlive(pid)).toBe(true);
  child.kill('SIGKILL');
  await vi.waitUntil(() => !isAlive(pid), 60_000);

  const path = `${shop.repo}.worktrees/a`;
  const commit = shop.commit(path, { 'app.txt': 'two\n' });
  shop.put(path, { 'draft.txt': 'draft' });
  expect(await shop.must('start --name a')).toMatchObject({ commit, resumed: true });
  expect(shop.git(['show', `${shop.refs('refs/reins/recovery')[0]}:draft.txt`])).toBe('draft');
});
