import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { examineGuards } from '../../../src/guards/index.ts';
import { CLAIMS, guarded, guardedInProcess, MIGRATIONS, NO_LOGS, NO_NPM, reasonFor } from '../../support/guards.ts';
import { BIN } from '../../support/sandbox.ts';

const ID = 'G-ff388501';
const NPM = { command: 'npm i' };

test('guard test says what would block, and counts nothing', async () => {
  const box = guardedInProcess([NO_NPM, MIGRATIONS, NO_LOGS]);
  const blocking = async (...args: string[]) =>
    (await box.ok(['guard', 'test', ...args])).guards.map(({ kind }) => kind);
  expect(await blocking('npm i && rm -r db')).toEqual(expect.arrayContaining(['deny-command', 'protect-path']));
  expect(await blocking('npm i && rm -r db', '--guard', 'ff38')).toEqual(['deny-command']);
  expect(await blocking('--path', 'db', '--delete')).toEqual(['protect-path']);
  expect(await blocking('--text', 'console.log(1)')).toEqual(['forbid-text']);
  expect(await blocking('--path', 'docs/a.md', '--text', 'console.log(1)')).toEqual([]);
  expect((await box.run(['guard', 'test', 'npm i'])).stdout).toContain(`${reasonFor(NO_NPM)}\n  It would run: npm i`);
  expect(await box.blocks()).toEqual([0, 0, 0]);
  expect(await box.json(['guard', 'test'])).toMatchObject({ status: 1, error: 'usage' });
  expect(await box.json(['guard', 'test', 'ls', '--guard', 'nothing'])).toMatchObject({
    status: 1,
    error: 'unknown_guard',
  });
});

test('a proposal can be tried, acts once it is accepted, and stops when that is undone', async () => {
  const box = guardedInProcess([]);
  const { id } = (await box.ok(['guard', 'propose', '--deny-command', 'npm install', '--reason', 'Use pnpm.']))
    .proposal;
  expect((await box.ok(['guard', 'test', 'npm i', '--guard', id])).blocked).toBe(true);
  expect(await box.json(['guard', 'disable', id, '--yes'])).toMatchObject({ status: 2, error: 'not_accepted' });
  expect(await box.refusal('Bash', NPM)).toBeNull();
  await box.ok(['review', 'accept', id, '--yes']);
  expect(await box.refusal('Bash', NPM)).toContain('Use pnpm.');
  await box.ok(['guard', 'disable', id, '--yes'], { cwd: box.root });
  expect(await box.refusal('Bash', NPM)).toBeNull();
  await box.ok(['guard', 'enable', ID, '--yes']);
  expect((await box.ok(['guard', 'list'])).guards).toMatchObject([
    { id: ID, state: 'active', scope: 'project', blocks: 1 },
  ]);
  await box.ok(['review', 'undo', id, '--yes']);
  expect(await box.refusal('Bash', NPM)).toBeNull();
});

test("disabling is a person's decision, covers each copy of the rule, and says who relayed it", async () => {
  const box = guardedInProcess([NO_NPM]);
  const file = `reins/memory/guard-${ID}.md`;
  const before = box.read(file);
  box.write('.local/share/reins/memory/global/npm.md', before);
  expect(await box.json(['guard', 'disable', ID])).toMatchObject({ status: 2, error: 'confirmation_required' });
  expect(box.read(file)).toBe(before);
  expect((await box.ok(['guard', 'disable', ID, '--yes'], { env: { CLAUDECODE: '1' } })).changed).toHaveLength(2);
  expect(box.read(file)).toContain('disabled-via: claude');
  expect(await box.refusal('Bash', NPM)).toBeNull();
  expect((await box.ok(['guard', 'disable', ID])).changed).toEqual([]);
  await box.ok(['guard', 'enable', ID, '--yes']);
  expect(box.read(file)).toBe(before);
});

function examined(rules = [NO_NPM]) {
  const box = guardedInProcess(rules);
  symlinkSync(BIN, join(box.bin, 'reins'));
  const context = { cwd: box.repo, home: box.home, env: box.env, now: Date.now };
  return { ...box, examine: (used = [], extra = {}) => examineGuards({ ...context, ...extra }, used) };
}

test('a guard that cannot load is an error, and without guards no client is at fault', async () => {
  const box = examined([]);
  expect(await box.examine(['claude'])).toEqual([]);
  const file = box.put('reins/memory/a.md', '---\nguard: protect-path\n---\nWhy.');
  expect(await box.examine()).toMatchObject([{ severity: 'error', file, problem: expect.stringContaining('empty') }]);
  expect(await box.json(['doctor'])).toMatchObject({ status: 1, problems: [{ check: 'guards', file }] });
});

test('a client that is not running the guards is named, with a fix that works', async () => {
  const box = examined();
  async function fix(used, problem: RegExp) {
    const found = await box.examine(used);
    expect(found).toMatchObject([{ check: 'guards', problem: expect.stringMatching(problem) }]);
    const [, ...args] = found[0].command.split(' ');
    await box.ok([...args, ...(args[0] === 'setup' ? ['--yes'] : [])]);
    expect(await box.examine(used)).toEqual([]);
  }
  expect(await box.examine()).toMatchObject([{ command: 'reins setup' }]);
  box.setup('claude');
  await fix(['claude', 'opencode'], /^OpenCode .* no hook/);
  const settings = JSON.parse(box.read('.claude/settings.json'));
  box.put(
    '.claude/settings.json',
    JSON.stringify({ ...settings, hooks: { SessionStart: settings.hooks.SessionStart } }),
  );
  await fix(['claude'], /^Claude Code .* out of date/);
  expect(await box.examine([], { env: { ...box.env, PATH: '' } })).toMatchObject([
    { problem: expect.stringContaining('PATH') },
  ]);
  box.put('.claude/settings.local.json', '{"disableAllHooks": true}');
  expect(await box.examine()).toMatchObject([{ fix: 'Remove "disableAllHooks".' }]);
});

test("an untrusted project is a fault unless the user's own hooks serve it", async () => {
  const box = examined([CLAIMS]);
  box.setup('gemini');
  expect(await box.examine()).toMatchObject([{ problem: expect.stringContaining('does not trust') }]);
  box.setup('gemini', '--user');
  expect(await box.examine()).toEqual([]);
});

test('a client in use that cannot enforce a kind is named only where there is such a guard', async () => {
  const box = examined();
  box.setup('cursor');
  expect(await box.examine(['cursor'])).toEqual([]);
  guarded([CLAIMS], box);
  expect(await box.examine(['cursor'])).toMatchObject([{ problem: expect.stringMatching(/^Cursor seldom/) }]);
});
