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
  expect(await shop.must([])).toMatchObject({
    mistakes: [],
    proposals: [{ body: 'Everywhere.' }],
    sessions: { recent: 0, total: 1 },
  });
  expect((await shop.must('inbox --days 30')).mistakes).toHaveLength(1);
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
