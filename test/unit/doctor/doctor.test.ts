import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { snapshot } from '../../support/project.ts';
import { BIN } from '../../support/sandbox.ts';
import { claudeSession } from '../../support/transcripts.ts';
import { shop } from '../setup/support.ts';

async function healthy(agents = 'claude', files = {}) {
  const box = shop(files);
  symlinkSync(BIN, join(box.bin, 'reins'));
  await box.setup(agents);
  return box;
}

test('a healthy project has no problem, and one that is not set up is told how', async () => {
  const box = await healthy();
  expect(await box.must('doctor')).toMatchObject({
    installed: ['project'],
    problems: [],
    reminder: null,
    next: { command: 'reins' },
  });
  expect(await box.must('doctor', { cwd: box.root })).toMatchObject({
    installed: [],
    problems: [],
    next: { command: 'reins setup' },
  });
});

test('drift is an error with its file and fix, and is not repaired', async () => {
  const box = await healthy();
  box.append('reins/instructions.md', 'A rule.\n');
  const before = snapshot(box.repo, /^$/);
  const { stderr, status } = box.run(['doctor']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/CLAUDE.md: It is out of date.*\n +Fix: Run "reins refresh".*\nNext: reins refresh\n$/s);
  expect(snapshot(box.repo, /^$/)).toEqual(before);
});

test('a clone without its local files and driver is told to refresh', async () => {
  const box = await healthy('claude', { 'reins.toml': '[generated.a]\npaths = ["a/"]' });
  rmSync(join(box.repo, '.claude/skills'), { recursive: true });
  box.git(['config', '--remove-section', 'merge.reins-generated']);
  expect(await box.must('doctor')).toMatchObject({
    problems: [{ severity: 'warning', check: 'files' }],
    next: { command: 'reins refresh' },
  });
});

test.each([
  ['api/.gitattributes', '*.js merge=union\n', 'api/a b.js', 'merge=union'],
  ['.git/info/attributes', '/api/** -merge\n', 'api/a b.js', 'merge=unset'],
  ['.git/info/attributes', '*.md merge=reins-generated\n', 'CLAUDE.md', "drops a teammate's edits"],
])('a rule in %s that overrides ours is found by asking Git', async (path, rule, file, problem) => {
  const box = await healthy('claude', { 'reins.toml': '[generated.api]\npaths = ["api/"]', 'api/a b.js': '' });
  box.commit();
  expect((await box.must('doctor')).problems).toEqual([]);
  box.put(path, rule);
  expect(await box.reins('doctor')).toMatchObject({
    status: 1,
    problems: [{ check: 'attributes', file, problem: expect.stringContaining(problem) }],
  });
});

test('hooks that are switched off, untrusted or cannot find reins are named', async () => {
  const box = await healthy('claude,gemini,copilot');
  const files = async () => (await box.must('doctor')).problems.map(({ file }) => file?.replace(box.home, '~') ?? null);
  const local = box.read('.claude/settings.local.json');
  box.put('.claude/settings.local.json', local.replace('{', '{"disableAllHooks": true,'));
  expect(await files()).toEqual([
    '.claude/settings.local.json',
    '~/.gemini/trustedFolders.json',
    '~/.copilot/config.json',
  ]);
  box.put('.claude/settings.local.json', local);
  box.write('.gemini/trustedFolders.json', JSON.stringify({ [box.root]: 'TRUST_FOLDER' }));
  box.write('.copilot/config.json', `// Managed\n${JSON.stringify({ trustedFolders: [box.repo] })}`);
  // Gemini has a home now, and so gets its extension.
  await box.must('refresh');
  expect(await files()).toEqual([]);
  rmSync(join(box.bin, 'reins'));
  expect(await files()).toEqual([null]);
});

test('a settings file that does not parse, unread history and damaged records are all reported at once', async () => {
  const box = await healthy();
  box.put('.mcp.json', '{\n,}');
  const transcript = box.write(
    '.claude/projects/a/b.jsonl',
    `${claudeSession().user('Hello').text()}{"type": "user", oops\n`,
  );
  const log = box.write('.local/share/reins/proposals.jsonl', 'oops\n');
  const newer = box.write('.local/share/reins/findings.jsonl', '{"v": 9}\n');
  box.write('.local/share/reins/memory/global/a.md', '---\nkind: preference\nNo end.');
  await box.must('ponder start Shop --lens code --slug shop');
  box.append('.ponder/shop/ledger.jsonl', 'oops\n{}\n');

  const { status, problems } = await box.reins('doctor');

  expect(status).toBe(1);
  expect(problems).toMatchObject([
    { check: 'files', file: '.mcp.json:2' },
    { check: 'history', file: transcript, severity: 'warning' },
    { check: 'records', file: newer, problem: expect.stringContaining('Upgrade reins') },
    { check: 'records', file: log },
    { check: 'records', problem: expect.stringContaining('global/a.md') },
    { check: 'records', problem: expect.stringContaining('reins ponder verify') },
  ]);
});

test('the update reminder comes after 14 UTC days, stays when seen, and upgrade resets it', async () => {
  const box = shop();
  const at = (time: string) => ({ now: () => Date.parse(time) });
  const reminder = async (time: string) => (await box.must('doctor', at(time))).reminder;
  await box.must('setup --yes', at('2030-01-01T23:59Z'));
  expect(await reminder('2030-01-14T23:59Z')).toBeNull();
  for (const time of ['2030-01-15T00:01Z', '2030-01-15T00:02Z'])
    expect(await reminder(time)).toMatch(/^It is 14 days since[^\n]+$/);
  await box.must('upgrade', at('2030-01-15T01:00Z'));
  expect(await reminder('2030-01-16T00:00Z')).toBeNull();
});
