import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { memoryShop } from './support.ts';

const PNPM = 'From now on use pnpm, not npm.';

async function withQueue(...texts) {
  const shop = memoryShop();
  for (const text of texts) shop.said(text);
  return { shop, ids: (await shop.dream()).proposals.map(({ id }) => id) };
}

/** A person who gives these answers in turn, to keys and to questions alike. */
function scripted(...answers) {
  const shown = [];
  const answer = async (prompt) => {
    shown.push(prompt);
    return answers.shift() ?? null;
  };
  return {
    shown,
    terminal: { width: 100, show: (text) => shown.push(text), key: answer, ask: answer, confirm: answer },
  };
}

test('with nobody to ask and no --yes, nothing is decided', async () => {
  const { shop, ids } = await withQueue(PNPM);
  for (const args of [[], ['accept', ids[0]], ['reject', ids[0]]]) {
    const result = await shop.ask(['review', ...args]);
    expect(result).toMatchObject({ status: 2, error: 'confirmation_required' });
    expect(result.next.command).not.toContain('--yes');
  }
  expect(await shop.ask(['review', 'accept', ids[0]], scripted(false))).toMatchObject({ accepted: [] });
  expect(await shop.queue()).toHaveLength(1);
  await shop.decide('accept');
  expect(await shop.ask(['review', 'undo', ids[0]])).toMatchObject({ status: 2, error: 'confirmation_required' });
});

test('accepting writes the note, the index and the record, from any folder, and says who relayed it', async () => {
  const { shop, ids } = await withQueue(PNPM);
  await shop.ok(['review', 'accept', ids[0].slice(0, 5), '--yes'], { cwd: shop.home, env: { CLAUDECODE: '1' } });
  const [note] = await shop.notes();
  expect(note).toMatchObject({ body: 'Use pnpm, not npm.', project: shop.repo, store: 'private' });
  expect(readFileSync(join(shop.data, 'memory/MEMORY.md'), 'utf8')).toContain(note.name);
  expect(await shop.queue('--status', 'accepted')).toMatchObject([{ decision: { relayedBy: 'claude' } }]);
  expect(shop.git(['status', '--short'])).toBe('');
  expect(await shop.ask(['review', 'reject', ids[0], '--yes'])).toMatchObject({ status: 2, error: 'already_decided' });
});

test('--store project shares the note alone, and undo takes it back', async () => {
  const shop = memoryShop();
  const { id, path } = await shop.learn(`Never write to ${shop.home}/tmp in scripts.`, '--store', 'project');
  expect(path).toMatch(new RegExp(`^${shop.repo}/reins/memory/pref-never-write-[^/]+\\.md$`));
  expect(readFileSync(path, 'utf8')).toBe('Never write to ~/tmp in scripts.\n');
  expect(await shop.notes('--all-projects')).toMatchObject([{ path, store: 'project' }]);
  await shop.ok(['review', 'undo', id, '--yes']);
  expect(shop.git(['status', '--short'])).toBe('');
  expect(await shop.queue()).toMatchObject([{ id }]);
});

test('a note that changed since its proposal is left alone, and so is the rest of the list', async () => {
  const shop = memoryShop();
  const { path } = await shop.learn(PNPM);
  shop.said('From now on use npm, not pnpm.');
  shop.said('Always sign commits.');
  const ids = (await shop.dream()).proposals.map(({ id }) => id);
  writeFileSync(path, 'Use pnpm rather than npm.\n');
  expect(await shop.ask(['review', 'accept', ...ids, '--yes'])).toMatchObject({ status: 2, error: 'conflict' });
  expect(await shop.notes()).toMatchObject([{ body: 'Use pnpm rather than npm.' }]);

  await shop.dream();
  await shop.decide('accept');
  const revisions = join(shop.data, 'memory/revisions');
  expect(readdirSync(revisions).map((name) => readFileSync(join(revisions, name), 'utf8'))).toEqual([
    'Use pnpm rather than npm.\n',
  ]);
});

test('undo restores the earlier revision, but never over a hand edit', async () => {
  const shop = memoryShop();
  const first = await shop.learn(PNPM);
  const original = readFileSync(first.path, 'utf8');
  const second = await shop.learn('From now on use npm, not pnpm.');
  expect(await shop.ask(['review', 'undo', first.id, '--yes'])).toMatchObject({ status: 2, error: 'conflict' });
  await shop.ok(['review', 'undo', second.id, '--yes']);
  expect(readFileSync(first.path, 'utf8')).toBe(original);
  await shop.decide('reject');
  await shop.ok(['review', 'undo', second.id, '--yes']);
  expect(await shop.queue()).toMatchObject([{ id: second.id }]);
});

test('if the index cannot be written, the note is not either', async () => {
  const { shop, ids } = await withQueue(PNPM);
  mkdirSync(join(shop.data, 'memory/MEMORY.md'), { recursive: true });
  expect(await shop.ask(['review', 'accept', ids[0], '--yes'])).toMatchObject({ status: 1 });
  expect([await shop.notes(), (await shop.queue()).length]).toEqual([[], 1]);
  expect(existsSync(join(shop.data, 'memory/journal.json'))).toBe(false);
});

test('accepting both of two opposites warns', async () => {
  const { shop } = await withQueue(PNPM, 'From now on use npm, not pnpm.');
  expect((await shop.decide('accept')).warnings[0]).toContain('contradicts');
});

test('the walk shows claim, quotes and prevalence, and takes each key', async () => {
  const rules = [
    'add tests',
    'ask first',
    'lint code',
    'pin versions',
    'sign commits',
    'squash branches',
    'write docs',
  ];
  const { shop, ids } = await withQueue(...rules.map((rule) => `Always ${rule}.`));
  const person = scripted(
    'r',
    'wrong',
    'u',
    'a',
    'e',
    'Ask me first.',
    'r',
    null,
    'r',
    'too vague',
    's',
    'g',
    't',
    'q',
  );
  const result = await shop.ok(['review'], person);
  expect(result).toMatchObject({ accepted: [ids[0], ids[1], ids[4], ids[5]], rejected: [ids[2]], left: 2 });
  expect(person.shown[1]).toMatch(/1 of 7.*Always add tests\..*1 of 7 sessions.*“Always add tests\.”/s);
  expect((await shop.notes()).map(({ body, project, store }) => [body, project, store])).toEqual([
    ['Always add tests.', shop.repo, 'private'],
    ['Ask me first.', shop.repo, 'private'],
    ['Always squash branches.', shop.repo, 'project'],
    ['Always sign commits.', null, 'private'],
  ]);
  expect(await shop.queue('--status', 'rejected')).toMatchObject([{ decision: { reason: 'too vague' } }]);
  expect((await shop.dream()).staged).toBe(0);
});

test('a damaged line of the log is named and kept, and a newer format is refused', async () => {
  const { shop } = await withQueue(PNPM);
  const log = join(shop.data, 'proposals.jsonl');
  const text = readFileSync(log, 'utf8');
  writeFileSync(log, `${text}{"v":1,"id":"cut sh`);
  expect((await shop.decide('accept')).warnings).toEqual([expect.stringContaining('line 3')]);
  expect(readFileSync(log, 'utf8')).toContain('cut sh\n');
  writeFileSync(log, text.replace('"v":1', '"v":2'));
  expect(await shop.ask(['review', 'list'])).toMatchObject({ status: 2, error: 'newer_format' });
});

test('an exception to a global note cannot be shared, which would leave both in force', async () => {
  const shop = memoryShop();
  await shop.learn('Always use pnpm, not npm.', '--global');
  shop.said('From now on use npm, not pnpm.');
  await shop.dream();
  const [{ id }] = await shop.queue();
  expect((await shop.ask(['review', 'accept', id, '--yes', '--store', 'project'])).error).toBe('fixed_target');
});

test('undo keeps the wording that the person gave, and a later acceptance uses it', async () => {
  const { shop, ids } = await withQueue(PNPM);
  await shop.decide('accept', '--body', 'Only pnpm here.');
  await shop.ok(['review', 'undo', ids[0], '--yes']);
  await shop.dream();
  expect((await shop.text(['review', 'list'])).stdout).toContain('Only pnpm here.');
  await shop.decide('accept');
  expect(await shop.notes()).toMatchObject([{ body: 'Only pnpm here.' }]);
});

test('an undo that the person was asked about does not take back a decision made meanwhile', async () => {
  const { shop, ids } = await withQueue(PNPM);
  await shop.decide('accept');
  async function confirm() {
    await shop.ok(['review', 'undo', ids[0], '--yes']);
    await shop.decide('reject');
    return true;
  }
  const terminal = { ...scripted().terminal, confirm };
  expect(await shop.ask(['review', 'undo', ids[0]], { terminal })).toMatchObject({ error: 'changed_meanwhile' });
  expect(await shop.queue('--status', 'rejected')).toHaveLength(1);
});

test.each([
  ['by a flag', (shop) => shop.ok(['review', 'accept', '--all', '--this-project', '--yes'])],
  ['in the walk', (shop) => shop.ok(['review'], scripted('p', 'p'))],
])('a proposal for every project is accepted for this one only, %s, and not asked about again', async (_, accept) => {
  const shop = memoryShop();
  for (const cwd of [shop.repo, '/work/second', '/work/third']) shop.said(PNPM, { cwd });
  await shop.dream('--all-projects');
  expect(await shop.listed()).toMatchObject([{ project: null }, { project: null }]);
  await accept(shop);
  await shop.dream('--all-projects');
  expect(await shop.notes('--all-projects')).toMatchObject([{ project: shop.repo }, { project: shop.repo }]);
  expect(await shop.listed()).toEqual([]);
});

test('the list gives the reason for an expiry', async () => {
  const shop = memoryShop();
  await shop.ok(['memory', 'expire', (await shop.learn(PNPM)).path, '--reason', 'We moved to bun.']);
  expect((await shop.text(['review', 'list'])).stdout).toContain('Why: We moved to bun.');
});
