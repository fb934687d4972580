import { join } from 'node:path';
import { expect, test } from 'vitest';
import { backtestLine } from '../../../src/guards/backtest/describe.ts';
import { CLAIMS, guarded } from '../../support/guards.ts';

const ID = 'G-ff388501';
const PROPOSE = ['guard', 'propose', '--deny-command', 'npm install', '--reason', 'Use pnpm.'];

test('a push that leaves its branch unsaid is judged by the branch that it would push', () => {
  const box = guarded([{ kind: 'deny-command', command: 'git push origin main' }]);
  box.commit();
  box.git(['branch', '-M', 'main']);
  const side = join(box.root, 'side');
  box.git(['worktree', 'add', '-q', '-b', 'side', side]);
  const stops = (command: string, cwd = box.repo) => box.refusal('Bash', { command }, cwd) !== null;
  const blocked = ['git push', 'git push -u origin HEAD', 'git push origin "$(git branch --show-current)"'];
  expect(blocked.filter((command) => !stops(command))).toEqual([]);
  const allowed = ['git push --tags', 'git push origin side', 'git checkout -b x && git push -u origin HEAD'];
  expect(allowed.filter((command) => stops(command))).toEqual([]);
  expect(stops('git push', side)).toBe(false);
  expect(stops(`git -C ${box.repo} push`, side)).toBe(true);
  expect(stops('git switch main && git merge side && git push', side)).toBe(true);
  box.git(['config', 'branch.main.remote', 'fork']);
  expect(stops('git push')).toBe(false);
});

test('a note that has the flag for a field is reported, not passed over', () => {
  const box = guarded([]);
  box.put('reins/memory/a.md', '---\ndeny-command: npm install\n---\nUse pnpm.');
  expect(box.ok(['guard', 'list']).warnings).toEqual([expect.stringContaining('"guard: deny-command"')]);
});

test('from proposal to undo, a guard goes by one id, and each refusal has a next step', () => {
  const box = guarded([]);
  const { id } = box.ok(PROPOSE).proposal;
  expect(box.ok(['guard', 'list'])).toMatchObject({ guards: [], waiting: 1 });
  expect(box.ok(['guard', 'test', 'npm i'])).toMatchObject({
    blocked: false,
    next: { command: `reins review show ${id}` },
  });
  expect(box.ok(['guard', 'test', 'ls']).warnings).toEqual([]);
  box.ok(['review', 'accept', ID, '--yes']);
  expect(box.json(PROPOSE)).toMatchObject({ error: 'already_noted', next: { command: `reins memory show ${ID}` } });
  expect(box.run(['memory', 'show', ID]).stdout).toContain('Use pnpm.');
  expect(box.run(['memory', 'context']).stdout).toContain('- Use pnpm. (Guard: deny the command "npm install".)\n');

  box.ok(['guard', 'disable', ID, '--yes'], { env: { CLAUDECODE: '1' } });
  const enable = `reins guard enable ${ID}`;
  expect(box.json(PROPOSE)).toMatchObject({ error: 'already_noted', next: { command: enable } });
  expect(box.ok(['guard', 'test', 'npm i'])).toMatchObject({ blocked: false, next: { command: enable } });
  expect(box.run(['memory', 'context']).stdout).toContain('- Use pnpm.\n');
  expect(box.ok(['review', 'undo', ID, '--yes'])).toMatchObject({ id, undone: 'accepted' });
  expect(box.ok(['guard', 'list'])).toMatchObject({ guards: [], waiting: 1 });
});

test('undo leaves a guard that was edited, and says how else to retire it', () => {
  const box = guarded([]);
  box.ok(['review', 'accept', box.ok(PROPOSE).proposal.id, '--yes', '--store', 'project']);
  const [{ path }] = box.ok(['guard', 'list']).guards;
  box.append(path.slice(box.repo.length + 1), 'Mine.\n');
  box.ok(['guard', 'disable', ID, '--yes']);
  const refusal = box.json(['review', 'undo', ID, '--yes']);
  expect(refusal).toMatchObject({ status: 2, error: 'conflict', next: { command: `reins memory expire ${path}` } });
  box.ok(['memory', 'expire', path]);
});

test('proposing warns of a path that covers less than it seems to', () => {
  const box = guarded([]);
  box.put('.env', '');
  box.put('web/.env', '');
  const warnings = (glob: string) => box.ok(['guard', 'propose', '--protect-path', glob, '--reason', 'No.']).warnings;
  expect(warnings('.env')).toEqual([expect.stringContaining('leaves out web/.env. **/.env covers')]);
  expect(warnings('**/.env')).toEqual([]);
  expect(warnings('web')).toEqual([]);
  expect(warnings('wbe/')).toEqual([expect.stringContaining('matches no file')]);
});

test('the backtest of a guard on claims does not speak of asking for one', () => {
  const backtest = { matches: 2, sessions: 1, searched: 5, wentAhead: 1, wanted: 0, examples: [] };
  expect(backtestLine(backtest, CLAIMS)).toBe('It would have objected to 2 claims in 1 of 5 sessions.');
});
