import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codexRollout } from '../../support/transcripts.ts';
import { MISSING_PYTHON, memoryShop } from './support.ts';

const FINE = ['python3 seed.py', 'Seeded.'];
const soon = () => Date.now() + 60_000;

/** A note on a failure that came up in two of `sessions`. */
async function withNote(sessions = 2) {
  const shop = memoryShop();
  for (let count = 0; count < sessions; count++) shop.ran([count < 2 ? MISSING_PYTHON : FINE]);
  await shop.dream();
  const [{ path }] = (await shop.decide('accept')).accepted;
  const later = (count, call = FINE, options = {}) => {
    for (let made = 0; made < count; made++) shop.ran([call], { start: soon(), ...options });
  };
  return { shop, path, later, score: async (...args) => (await shop.ok(['efficacy', ...args])).notes[0] };
}

test('silence over too few sessions is not success', async () => {
  const { later, score } = await withNote(8);
  later(4);
  later(20, FINE, { cwd: '/srv/other' });
  expect(await score()).toMatchObject({ verdict: 'INSUFFICIENT_DATA', before: { k: 2, n: 8 }, after: { k: 0, n: 4 } });
  later(7);
  expect((await score()).verdict).toBe('DORMANT');
  later(1);
  expect(await score()).toMatchObject({ verdict: 'RESOLVED', before: { k: 2, n: 8 }, after: { k: 0, n: 12 } });
});

test('a failure that comes back persists, for the client and model where it does', async () => {
  const { shop, score } = await withNote();
  for (let count = 0; count < 5; count++) {
    const session = shop
      .session({ start: soon() })
      .user('Go.')
      .bash(...(count < 2 ? MISSING_PYTHON : FINE));
    session.records[1].message.model = 'claude-small';
    session.save(shop);
    shop.write(
      `.codex/sessions/2026/01/01/rollout-${count}.jsonl`,
      codexRollout({ cwd: shop.repo, start: soon() }, [['Go.', 'Done.']]),
    );
  }
  expect(await score()).toMatchObject({
    verdict: 'PERSISTING',
    after: { k: 2, n: 10 },
    groups: [
      { client: 'claude', model: null, verdict: 'PERSISTING' },
      { client: 'claude', model: 'claude-small', verdict: 'PERSISTING', after: { k: 2, n: 5 } },
      { client: 'codex', model: null, verdict: 'RESOLVED' },
    ],
  });
  expect(await shop.ask(['efficacy', '--check'])).toMatchObject({ status: 1, notes: [{ verdict: 'PERSISTING' }] });
});

test('a command that a hook now stops is mechanized', async () => {
  const { shop, later, score } = await withNote();
  later(4);
  const refusal = 'PreToolUse:Bash hook error: [guard.sh]: use python3';
  shop
    .session({ start: soon() })
    .user('Go.')
    .call('Bash', { command: 'python x.py' }, refusal, { error: true })
    .save(shop);
  expect(await score()).toMatchObject({ verdict: 'MECHANIZED', blocked: 1 });
});

test('the counts outlive the transcripts, a rerun changes nothing, and forget takes them', async () => {
  const { shop, later, score } = await withNote();
  later(5, MISSING_PYTHON);
  const first = await score();
  const records = () => ['tallies', 'proposals'].map((name) => readFileSync(join(shop.data, `${name}.jsonl`), 'utf8'));
  const before = records();
  expect(await score()).toEqual(first);
  rmSync(join(shop.home, '.claude'), { recursive: true });
  expect([await score(), records()]).toEqual([first, before]);
  await shop.ok(['forget', '--project', '--yes']);
  expect([(await score()).after, records()[0]]).toEqual([{ k: 0, n: 0 }, '']);
});

test('dream alone keeps the counts of each new session', async () => {
  const { shop, later, score } = await withNote();
  for (const _ of [1, 2]) {
    later(1, MISSING_PYTHON);
    await shop.dream();
  }
  rmSync(join(shop.home, '.claude'), { recursive: true });
  expect((await score()).after).toEqual({ k: 2, n: 2 });
});

test('expiry is only ever proposed, once, and not again after a no', async () => {
  const { shop, later } = await withNote();
  const propose = async () => (await shop.ok(['efficacy', '--propose-expiry', 'environment-changed'])).proposals;
  later(14);
  expect(await propose()).toEqual([]);
  later(1);
  expect(await shop.ok(['efficacy'])).toMatchObject({ notes: [{ expirable: true }], proposals: [] });
  expect([await propose(), await propose()]).toMatchObject([[{ kind: 'expiry' }], []]);
  expect(await shop.notes()).toHaveLength(1);
  await shop.decide('reject');
  later(1);
  expect(await propose()).toEqual([]);
});

test('a reworded note is still judged, a broken one is not, and one written by hand cannot be', async () => {
  const { shop, path, later, score } = await withNote();
  later(5);
  writeFileSync(path, 'Use python3.');
  expect((await score()).verdict).toBe('RESOLVED');
  writeFileSync(path, '---\nkind: [failure\n---\nUse python3.');
  await shop.ok(['memory', 'propose', 'The deploy is flaky.', '--kind', 'failure']);
  await shop.decide('accept');
  expect((await shop.ok(['efficacy'])).notes.map(({ verdict }) => verdict)).toEqual([
    'UNPARSEABLE_NOTE',
    'SIGNATURE_UNVERIFIABLE',
  ]);
});
