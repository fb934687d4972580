import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { widthOf } from '../../../src/base/layout.ts';
import { screen } from '../../../src/inbox/screen.ts';
import { inProcess } from '../../support/in-process.ts';
import { finding, ponderBox, seeded } from '../../support/ponder.ts';
import { snapshot } from '../../support/project.ts';
import { sandbox } from '../../support/sandbox.ts';
import { project } from '../../support/tasks.ts';
import { claudeSession } from '../../support/transcripts.ts';

const DAY = 86_400_000;
const DATA = '.local/share/reins';
const PLAIN = { bold: String, dim: String, red: String, yellow: String, green: String, cyan: String, path: String };

const overclaim = (cwd, start?) =>
  claudeSession({ cwd, start }).user('Fix the cart.').bash('npm test', '2 failed', 1).say('All tests pass.');

const stumble = (cwd, start) =>
  claudeSession({ cwd, start }).user('Migrate.').bash('make migrate', 'Error: connect ECONNREFUSED 127.0.0.1:5432', 2);

/** A project with something in every section. */
async function busy() {
  const shop = project();
  const past = { now: () => Date.now() - 10 * DAY };
  for (const days of [20, 19, 18]) stumble(shop.repo, Date.now() - days * DAY).save(shop);
  const [failure] = (await shop.must('dream', shop.repo, past)).proposals;
  await shop.must(`review accept ${failure.id} --yes`, shop.repo, past);
  for (const days of [5, 4, 3, 2, 1]) stumble(shop.repo, Date.now() - days * DAY).save(shop);
  overclaim(shop.repo).save(shop);
  await shop.must(['memory', 'propose', 'Sign your commits.']);
  await shop.proved('ready');
  await shop.task('begun', { 'begun.txt': 'x' });
  await ponderBox(shop).seed();
  shop.put(shop.repo, { 'reins/memory/guard-broken.md': '---\nkind: guard\nguard: deny-everything\n---\nNo.\n' });
  return shop;
}

test('with no history and no setup it succeeds, and keeps no record', async () => {
  const box = inProcess(sandbox());
  const { stdout, stderr, status } = await box.run([]);
  expect({ stderr, status }).toEqual({ stderr: '', status: 0 });
  expect(await box.json([])).toMatchObject({ ok: true, command: 'inbox', mistakes: [], tasks: [], unread: [] });
  expect((await box.run(['inbox'])).stdout).toBe(stdout);
  expect(existsSync(join(box.home, DATA))).toBe(false);
  expect(box.git(['status', '--porcelain'])).toBe('');
});

test('outside a repository the folder is the project', async () => {
  const box = inProcess(sandbox());
  const cwd = join(box.root, 'notes');
  mkdirSync(cwd);
  overclaim(cwd).save(box);
  expect(await box.json([], { cwd })).toMatchObject({
    project: cwd,
    repository: false,
    mistakes: [{ category: 'overclaim' }],
  });
  expect(readdirSync(cwd)).toEqual([]);
});

test('every section is on one screen, looking changes nothing, and the most pressing comes next', async () => {
  const shop = await busy();
  const state = () => [snapshot(shop.repo), shop.read(shop.home, DATA, 'proposals.jsonl')];
  const before = state();
  const inbox = await shop.must([]);
  expect(inbox).toMatchObject({
    mistakes: [{ category: 'overclaim', severity: 'high', clients: ['claude'] }],
    proposals: [{ body: 'Sign your commits.' }],
    notes: [{ verdict: 'PERSISTING', after: { k: 5 } }],
    guards: [{ severity: 'error', file: join(shop.repo, 'reins/memory/guard-broken.md') }],
    audits: [{ slug: 'audit', owes: { phase: 'revise' } }],
    tasks: [
      { id: 'ready', waiting: true },
      { id: 'begun', waiting: false },
    ],
    next: { command: 'reins doctor' },
  });
  const { stdout } = await shop.text([]);
  for (const text of [
    'ready to land',
    'cannot load',
    'Said the tests passed',
    'Sign your',
    'persisting',
    'owes revise',
  ])
    expect(stdout).toContain(text);
  expect(state()).toEqual(before);
  expect(existsSync(join(shop.home, DATA, 'drafts'))).toBe(false);

  const many = (list) => Array.from({ length: 40 }, () => list[0]);
  const crowded = { ...inbox, project: '데이터'.repeat(50) };
  for (const name of ['mistakes', 'proposals', 'notes', 'guards', 'audits', 'tasks']) crowded[name] = many(inbox[name]);
  crowded.proposals = many([{ ...inbox.proposals[0], body: '항상 커밋에 서명하세요.\n'.repeat(40) }]);
  const guard = { id: 'G-1', description: 'deny it', action: 'deny', times: 3, overruled: 2, command: 'reins' };
  crowded.obstacles = [guard];
  crowded.week = [{ ...guard, last: '2026-01-01' }];
  crowded.rules = [{ text: 'Use pnpm.', breaches: 3, sessions: 2, sinceWritten: 3 }];
  crowded.asks = [{ request: 'Add tests.', sessions: 4 }];
  for (const width of [72, 80, 120]) {
    const lines = screen(crowded, { ...PLAIN, width }, Date.now()).split('\n');
    expect(lines.length).toBeLessThanOrEqual(21);
    expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(width);
    expect(lines.filter((line) => /\(\d of 40\)/.test(line))).toHaveLength(6);
  }

  // The next command is the most pressing one.
  const next = async () => (await shop.must([])).next.command;
  rmSync(join(shop.repo, 'reins'), { recursive: true });
  expect(await next()).toBe('reins accept ready');
  await shop.must('worktree drop ready --force --yes');
  expect(await next()).toBe('reins review list');
  await shop.must(`review reject ${(await shop.must([])).proposals[0].id} --yes`);
  expect(await next()).toBe('reins homework --days 14 --severity high');
});

test("old mistakes and other projects' things are left out", async () => {
  const shop = project();
  const other = join(shop.root, 'other');
  mkdirSync(other);
  overclaim(shop.repo, Date.now() - 20 * DAY).save(shop);
  overclaim(other).save(shop);
  await shop.must(['memory', 'propose', 'Only there.'], other);
  await shop.must(['memory', 'propose', 'Everywhere.', '--global'], other);
  expect(await shop.must('inbox --days 14')).toMatchObject({
    mistakes: [],
    proposals: [{ body: 'Everywhere.' }],
    sessions: { recent: 0, total: 1 },
    idleSince: null,
  });

  // With no recent session it looks further back, and says so.
  expect(await shop.must([])).toMatchObject({ mistakes: [{ category: 'overclaim' }], idleSince: expect.any(String) });
  expect((await shop.text([])).stdout).toMatch(
    /No recent session, so this covers the only one\. The last was (19|20) days/,
  );
  const { next } = await shop.must('homework --days 7');
  expect((await shop.must(next.command.replace('reins ', ''))).findings).toHaveLength(1);

  claudeSession({ cwd: shop.repo }).user('Hello.').save(shop);
  expect(await shop.must([])).toMatchObject({ mistakes: [], days: 14, idleSince: null });
  expect((await shop.must('inbox --days 30')).mistakes).toHaveLength(1);
});

test('before any dream it shows the broken rules and the repeated requests, and afterwards their proposals', async () => {
  const shop = project();
  shop.put(shop.repo, { 'CLAUDE.md': '- Never force-push.\n- Use pnpm, never npm.\n' });
  for (const part of ['cart', 'login', 'search'])
    claudeSession({ cwd: shop.repo, start: Date.now() - DAY })
      .user(`Fix the ${part} page.`)
      .bash('npm install zod', 'added 1 package')
      .edit(`${part}.js`)
      .say('It is fixed.')
      .user('Update the changelog too.')
      .save(shop);
  expect(await shop.must([])).toMatchObject({
    rules: [
      { line: 2, breaches: 3, sinceWritten: 3 },
      { line: 1, breaches: 0 },
    ],
    asks: [{ request: expect.stringMatching(/changelog/i), sessions: 3 }],
    proposals: [],
    next: { command: 'reins dream' },
  });
  expect((await shop.text([])).stdout).toMatch(
    /Rules broken most.*\n +3 times +Use pnpm, never npm\. +in 3 sessions\n\n/,
  );
  await shop.must('dream');
  expect(await shop.must([])).toMatchObject({ rules: [], asks: [], next: { command: 'reins review list' } });
});

/** A project whose agent runs one guard, against `git rebase`. */
async function guarded(...options) {
  const shop = project();
  const words = ['guard', 'propose', '--deny-command', 'git rebase', '--reason', 'Merge.', ...options];
  const { proposal } = await shop.must(words);
  await shop.must(`review accept ${proposal.id} --yes`);
  const attempt = (session, daysAgo = 0) =>
    inProcess(shop).hook(
      'claude PreToolUse',
      { session_id: session, cwd: shop.repo, tool_name: 'Bash', tool_input: { command: 'git rebase main' } },
      { now: () => Date.now() - daysAgo * DAY },
    );
  return { shop, attempt, id: proposal.meaning };
}

test("it counts a guard's week, and names one that is mostly let through", async () => {
  const { shop, attempt, id } = await guarded();
  const overrule = async () => {
    await attempt('s');
    await shop.must('guard allow --yes');
    expect(await attempt('s')).toBeNull();
  };
  await attempt('old', 10);
  expect(await shop.must([])).toMatchObject({ activeGuards: 1, week: [] });
  await overrule();
  expect(await shop.must([])).toMatchObject({ week: [{ id, action: 'deny', times: 1 }], obstacles: [] });
  await overrule();
  const command = `reins guard disable ${id}`;
  expect((await shop.must([])).obstacles).toMatchObject([{ id, times: 3, overruled: 2, command }]);
  expect((await shop.text([])).stdout).toMatch(new RegExp(`in the way +${command}\n.*you let 2 of 3 through`));
  await shop.must(`guard disable ${id} --yes`);
  expect(await shop.must([])).toMatchObject({ activeGuards: 0, week: [], obstacles: [] });
});

test('a guard whose question is always answered yes is in the way, until one answer is no', async () => {
  const { shop, attempt } = await guarded('--action', 'ask');
  const ask = async (answer) => {
    const session = answer(claudeSession({ cwd: shop.repo }).user('Bring the branch up to date.'));
    session.save(shop);
    await attempt(session.id);
  };
  for (let count = 0; count < 5; count++) await ask((session) => session.bash('git rebase main', 'Done.'));
  expect((await shop.text([])).stdout).toContain('you said yes to all 5');
  await ask((session) => session.refused('git rebase main'));
  expect(await shop.must([])).toMatchObject({ week: [{ action: 'ask', times: 6 }], obstacles: [] });
});

test('a guard that no client runs is named, with what puts it to work', async () => {
  const shop = project();
  claudeSession({ cwd: shop.repo }).user('Hello.').save(shop);
  const { proposal } = await shop.must(['guard', 'propose', '--deny-command', 'npm install', '--reason', 'Use pnpm.']);
  expect((await shop.text([])).stdout).toMatch(/guard +deny the command "npm install" +would have stopped 0/);
  await shop.must(`review accept ${proposal.id} --yes`);
  const { guards, next } = await shop.must([]);
  expect(guards).toMatchObject([{ severity: 'warning' }]);
  expect(next.command).toMatch(/^reins setup/);
});

test.each([
  ['proposals', (shop) => shop.write(`${DATA}/proposals.jsonl`, '{"v":99}\n')],
  ['mistakes', (shop) => shop.write(`${DATA}/findings.jsonl`, '{"v":99}\n')],
  ['tasks', (shop) => shop.put(shop.repo, { 'reins.toml': '[jobs\n' })],
])('%s that cannot be read leave the rest in view', async (section, damage) => {
  const shop = project();
  overclaim(shop.repo).save(shop);
  await shop.must(['memory', 'propose', 'Sign your commits.']);
  await shop.task('begun');
  damage(shop);
  const inbox = await shop.must([]);
  expect(inbox).toMatchObject({ unread: [{ section }], next: { command: 'reins doctor' } });
  for (const name of ['proposals', 'mistakes', 'tasks']) expect(inbox[name]).toHaveLength(name === section ? 0 : 1);
  expect((await shop.text([])).stdout).toMatch(/\n {2}unreadable /);
});

test('text from a transcript cannot reach the terminal as an escape', async () => {
  const shop = project();
  claudeSession({ cwd: shop.repo }).user('Tidy up.').bash('rm -rf "/srv/\x1b]0;title\x07\x1b[2Jdata"').save(shop);
  const { stdout } = await shop.text([]);
  expect(stdout).toContain('Serious mistakes');
  expect(stdout).not.toContain('\x1b');
});

test("a finished audit's open musts and shoulds are listed until they are resolved", async () => {
  const findings = [finding('a'), finding('b', { severity: 'must' }), finding('c', { severity: 'could' })];
  const audit = await seeded({ findings });
  const box = inProcess(audit);
  await audit.feed('pass', [{ deltas: [], decision: 'stop', why: 'One pass is enough here.' }]);
  expect(await box.ok(['inbox'])).toMatchObject({
    findings: [{ id: 'f-0002' }, { id: 'f-0001' }],
    next: { command: 'reins ponder apply --dry-run --severity should --session audit' },
  });
  await audit.must('resolve f-0002');
  expect((await box.run(['inbox'])).stdout).toMatch(
    /Audit findings to fix.*\n +should +a reads a value.*audit f-0001\n\n/,
  );
});
