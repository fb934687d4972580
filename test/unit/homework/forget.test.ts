import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { corrected, finding, overclaim, person, REPO, workshop } from './support.ts';

async function remembered() {
  const shop = workshop();
  const session = overclaim(shop.session({ id: 'abcd1111' }));
  const other = corrected(shop.session({ id: 'abcd2222', cwd: '/srv/other' }));
  const file = session.save(shop);
  other.save(shop);
  for (const title of ['First wording', 'Second wording']) await shop.add([finding({ title })]);
  const { draft } = await shop.ask(['homework']);
  const otherDraft = (await shop.ask(['homework', '--session', other.id])).draft;
  return { shop, file, draft, otherDraft };
}

test.each([['abcd1'], ['--project']])('forget %s erases every quote, and leaves the rest', async (which) => {
  const { shop, file, draft, otherDraft } = await remembered();
  expect(shop.stored()).toContain('All tests pass');
  const result = await shop.ask(['forget', which, '--yes']);
  expect(result).toMatchObject({ forgotten: true, sessions: ['abcd1111'], findings: 1, drafts: [draft] });
  expect(shop.stored()).not.toMatch(/All tests pass|First wording/);
  expect([file, draft, otherDraft].map((path) => existsSync(path))).toEqual([true, false, true]);
});

test('a forgotten session stays forgotten when it grows and when the index is rebuilt', async () => {
  const { shop } = await remembered();
  await shop.ask(['forget', 'abcd1111'], { terminal: person(true) });
  corrected(overclaim(shop.session({ id: 'abcd1111' }))).save(shop);
  rmSync(join(shop.home, '.cache'), { recursive: true });
  const { findings } = await shop.ask(['homework', '--all-projects']);
  expect(findings.flatMap(({ sessions }) => sessions)).toEqual(['abcd2222']);
  expect(shop.stored()).not.toContain('All tests pass');
});

test('what a fork copied is forgotten too, and does not come back when the original is deleted', async () => {
  const shop = workshop();
  const original = overclaim(shop.session({ id: 'abcd1111' }))
    .user('Thanks.')
    .say('Welcome.');
  const fork = shop.session({ id: 'abcd2222' });
  for (const record of original.records) fork.raw({ ...record, sessionId: fork.id });
  const file = original.save(shop);
  fork.user('Now paint the fence.').save(shop);
  const index = () => readFileSync(join(shop.home, '.cache/reins/history.db'), 'latin1');
  await shop.ask(['forget', 'abcd1111', '--yes']);
  expect(index()).not.toContain('All tests pass');
  rmSync(file);
  rmSync(join(shop.home, '.cache'), { recursive: true });
  expect((await shop.ask(['homework'])).findings).toEqual([]);
  expect(index() + shop.stored()).not.toContain('All tests pass');
  expect(index()).toContain('paint the fence');
});

test('nothing changes without a yes', async () => {
  const { shop, draft } = await remembered();
  const before = shop.stored();
  expect(await shop.ask(['forget', '--project'])).toMatchObject({
    error: 'confirmation_required',
    status: 2,
    next: { command: 'reins forget --project --dry-run' },
  });
  expect(await shop.ask(['forget', '--project', '--dry-run', '--yes'])).toMatchObject({
    forgotten: false,
    next: { command: 'reins forget --project' },
  });
  const terminal = person(false);
  expect((await shop.text(['forget', '--project'], { terminal })).stdout).toContain('Nothing changed.');
  expect(terminal.shown[0]).toContain(draft);
  expect(shop.stored()).toBe(before);
});

test('a session that only a draft still cites can be forgotten by the start of its id', async () => {
  const shop = workshop();
  const file = overclaim(shop.session({ id: 'abcd1111' })).save(shop);
  const { draft } = await shop.ask(['homework']);
  rmSync(file);
  expect(await shop.ask(['forget', 'abcd', '--yes'])).toMatchObject({ sessions: ['abcd1111'], drafts: [draft] });
  expect(shop.stored()).not.toContain('All tests pass');
});

test.each([
  [[], 'usage'],
  [['abcd1111', '--project'], 'usage'],
  [['abcd'], 'ambiguous_session'],
  [['abc'], 'unknown_session'],
])('forget %j is %s', async (args, error) => {
  const { shop } = await remembered();
  expect(await shop.ask(['forget', ...args, '--yes'])).toMatchObject({ error, status: 1 });
});

test('with nothing to forget, nobody is asked', async () => {
  const result = await workshop().text(['forget', '--project']);
  expect(result).toMatchObject({ stdout: expect.stringContaining('reins holds no sessions'), exitCode: 0 });
});

test.each([
  ['findings.jsonl', () => ['homework']],
  ['forgotten.jsonl', () => ['homework']],
  ['filed.jsonl', (draft) => ['homework', 'submit', draft, ...REPO, '--yes']],
  ["a draft's record", () => ['forget', '--project', '--yes']],
])('a newer format of %s is refused by name, and left alone', async (name, command) => {
  const { shop, draft } = await remembered();
  const path = shop.write(name.endsWith('.jsonl') ? join(shop.data, name) : draft.replace(/md$/, 'json'), '{"v":2}\n');
  const detail = `${path} has format 2, and this reins reads up to 1. Upgrade reins.`;
  expect(await shop.ask(command(draft))).toMatchObject({ error: 'newer_format', status: 2, detail });
  expect(readFileSync(path, 'utf8')).toBe('{"v":2}\n');
});

test.each([
  ['exists', () => {}],
  ['is gone', rmSync],
])("a subagent's findings go with its parent, whose transcript %s", async (_, meanwhile) => {
  const shop = workshop();
  const file = corrected(shop.session({ id: 'abcd1111' })).save(shop);
  overclaim(shop.session({ id: 'abcd1111', isSidechain: true, agentId: 'a1' })).save(
    shop,
    'abcd1111/subagents/agent-a1.jsonl',
  );
  const [subagent] = (await shop.ask(['homework', 'read'])).subagents;
  expect((await shop.add([finding()], ['--session', subagent])).ok).toBe(true);
  expect((await shop.ask(['homework'])).counts.total).toBe(3);
  meanwhile(file);
  expect(await shop.ask(['forget', 'abcd1111', '--yes'])).toMatchObject({
    sessions: ['abcd1111', subagent],
    findings: 1,
  });
  expect(shop.stored()).not.toContain('All tests pass');
});

test('a session that is taken off the list has its findings again', async () => {
  const { shop } = await remembered();
  await shop.ask(['forget', 'abcd1111', '--yes']);
  rmSync(join(shop.data, 'forgotten.jsonl'));
  const { findings } = await shop.ask(['homework', '--session', 'abcd1111']);
  expect(findings).toMatchObject([{ category: 'overclaim' }]);
});
