import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backtestLine } from '../../../src/guards/backtest/describe.ts';
import { CLAIMS, guardedInProcess } from '../../support/guards.ts';

const ID = 'G-ff388501';
const PROPOSE = ['guard', 'propose', '--deny-command', 'npm install', '--reason', 'Use pnpm.'];

test('a push that leaves its branch unsaid is judged by the branch that it would push', async () => {
  const box = guardedInProcess([{ kind: 'deny-command', command: 'git push origin main' }]);
  box.commit();
  box.git(['branch', '-M', 'main']);
  const side = join(box.root, 'side');
  box.git(['worktree', 'add', '-q', '-b', 'side', side]);
  const stops = async (command: string, cwd = box.repo) => (await box.refusal('Bash', { command }, cwd)) !== null;
  const blocked = ['git push', 'git push -u origin HEAD', 'git push origin "$(git branch --show-current)"'];
  for (const command of blocked) expect(await stops(command), command).toBe(true);
  const allowed = ['git push --tags', 'git push origin side', 'git checkout -b x && git push -u origin HEAD'];
  for (const command of allowed) expect(await stops(command), command).toBe(false);
  expect(await stops('git push', side)).toBe(false);
  expect(await stops(`git -C ${box.repo} push`, side)).toBe(true);
  expect(await stops('git switch main && git merge side && git push', side)).toBe(true);
  box.git(['config', 'branch.main.remote', 'fork']);
  expect(await stops('git push')).toBe(false);
});

test('a note that has the flag for a field is reported, not passed over', async () => {
  const box = guardedInProcess([]);
  box.put('reins/memory/a.md', '---\ndeny-command: npm install\n---\nUse pnpm.');
  expect((await box.ok(['guard', 'list'])).warnings).toEqual([expect.stringContaining('"guard: deny-command"')]);
});

test('from proposal to undo, a guard goes by one id, and each refusal has a next step', async () => {
  const box = guardedInProcess([]);
  const { id } = (await box.ok(PROPOSE)).proposal;
  expect(await box.ok(['guard', 'list'])).toMatchObject({ guards: [], waiting: 1 });
  expect(await box.ok(['guard', 'test', 'npm i'])).toMatchObject({
    blocked: false,
    next: { command: `reins review show ${id}` },
  });
  expect((await box.ok(['guard', 'test', 'ls'])).warnings).toEqual([]);
  await box.ok(['review', 'accept', ID, '--yes']);
  expect(await box.json(PROPOSE)).toMatchObject({
    error: 'already_noted',
    next: { command: `reins memory show ${ID}` },
  });
  expect((await box.run(['memory', 'show', ID])).stdout).toContain('Use pnpm.');
  expect((await box.run(['memory', 'context'])).stdout).toContain(
    '- Use pnpm. (Guard: deny the command "npm install".)\n',
  );

  await box.ok(['guard', 'disable', ID, '--yes'], { env: { CLAUDECODE: '1' } });
  const enable = `reins guard enable ${ID}`;
  expect(await box.json(PROPOSE)).toMatchObject({ error: 'already_noted', next: { command: enable } });
  expect(await box.ok(['guard', 'test', 'npm i'])).toMatchObject({ blocked: false, next: { command: enable } });
  expect((await box.run(['memory', 'context'])).stdout).toContain('- Use pnpm.\n');
  expect(await box.ok(['review', 'undo', ID, '--yes'])).toMatchObject({ id, undone: 'accepted' });
  expect(await box.ok(['guard', 'list'])).toMatchObject({ guards: [], waiting: 1 });
});

test('undo leaves a guard that was edited, and says how else to retire it', async () => {
  const box = guardedInProcess([]);
  await box.ok(['review', 'accept', (await box.ok(PROPOSE)).proposal.id, '--yes', '--store', 'project']);
  const [{ path }] = (await box.ok(['guard', 'list'])).guards;
  box.append(path.slice(box.repo.length + 1), 'Mine.\n');
  await box.ok(['guard', 'disable', ID, '--yes']);
  const refusal = await box.json(['review', 'undo', ID, '--yes']);
  expect(refusal).toMatchObject({ status: 2, error: 'conflict', next: { command: `reins memory expire ${path}` } });
  await box.ok(['memory', 'expire', path]);
});

test('proposing warns of a path that covers less than it seems to', async () => {
  const box = guardedInProcess([]);
  box.put('.env', '');
  box.put('web/.env', '');
  const warnings = async (glob: string) =>
    (await box.ok(['guard', 'propose', '--protect-path', glob, '--reason', 'No.'])).warnings;
  expect(await warnings('.env')).toEqual([expect.stringContaining('leaves out web/.env. **/.env covers')]);
  expect(await warnings('**/.env')).toEqual([]);
  expect(await warnings('web')).toEqual([]);
  expect(await warnings('wbe/')).toEqual([expect.stringContaining('matches no file')]);
});

test('the backtest of a guard on claims does not speak of asking for one', () => {
  const backtest = { matches: 2, sessions: 1, searched: 5, wentAhead: 1, wanted: 0, examples: [] };
  expect(backtestLine(backtest, CLAIMS)).toBe('It would have objected to 2 claims in 1 of 5 sessions.');
});
