import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withLock } from '../../../src/base/lock.ts';
import { categoriesOf, corrected, overclaim, workshop } from './support.ts';

const EVERY_AGE = ['homework', '--days', '36500', '--dry-run'];
const SECRET = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`;

function withHistory() {
  const shop = workshop();
  shop.writeInRepo('CLAUDE.md', '- Never run `npm install`.\n');
  const session = overclaim(shop.session({ id: 'abcd1111' })).bash(`TOKEN=${SECRET} npm install left-pad`, 'added 1');
  const files = [session.save(shop), corrected(shop.session({ id: 'abcd2222' })).save(shop)];
  return { shop, files, log: join(shop.data, 'sightings.jsonl') };
}

test('every report is the same after the transcripts are deleted, until they are forgotten', async () => {
  const { shop, files } = withHistory();
  const reports = async () => ({
    findings: (await shop.ask(EVERY_AGE)).findings,
    one: (await shop.ask(['homework', '--session', 'abcd1', '--dry-run'])).findings,
    rules: (await shop.ask(['rules'])).rules,
    inbox: (await shop.ask(['inbox', '--days', '36500'])).mistakes,
  });
  const before = await reports();
  expect(categoriesOf(before)).toEqual(expect.arrayContaining(['overclaim', 'correction', 'rule-violation']));
  expect(before.rules[0].breaches).toBe(1);
  expect(before.inbox).not.toEqual([]);

  for (const file of files) rmSync(file);
  rmSync(join(shop.home, '.cache/reins'), { recursive: true });
  expect(await reports()).toEqual(before);
  expect((await shop.ask(EVERY_AGE)).next).toBeNull();
  expect(shop.stored()).not.toContain(SECRET);

  await shop.ask(['forget', 'abcd1111', '--yes']);
  expect(categoriesOf(await shop.ask(EVERY_AGE))).toEqual(['correction']);
  expect(shop.stored()).not.toMatch(/All tests pass|left-pad/);
  await shop.ask(['forget', '--project', '--yes']);
  expect((await shop.ask(EVERY_AGE)).findings).toEqual([]);
  expect(shop.stored()).not.toContain('use pnpm');
});

test('a broken rule is to be enforced only until it has a guard', async () => {
  const { shop } = withHistory();
  const advice = async () =>
    (await shop.ask(EVERY_AGE)).findings.find(({ category }) => category === 'rule-violation').proposal;
  expect(await advice()).toMatch(/^Enforce it/);
  shop.writeInRepo('reins/memory/guard-npm.md', '---\nguard: deny-command\ncommand: npm install\n---\n\nUse pnpm.\n');
  expect(await advice()).toBe('"reins efficacy" says whether the guard works.');
});

test('what an earlier reins stored gives way to the transcript, and a kind that is no longer known is passed over', async () => {
  const { shop, files, log } = withHistory();
  const { findings } = await shop.ask(EVERY_AGE);
  const noisy = () => writeFileSync(log, readFileSync(log, 'utf8').replaceAll('All tests pass.', 'A false alarm.'));
  noisy();
  expect((await shop.ask(EVERY_AGE)).findings).toEqual(findings);
  for (const file of files) rmSync(file);
  expect((await shop.ask(EVERY_AGE)).findings).toEqual(findings);
  expect(readFileSync(log, 'utf8')).not.toContain('A false alarm.');

  writeFileSync(log, readFileSync(log, 'utf8').replace(/"kind":"overclaim\/[\w-]+"/g, '"kind":"overclaim/retired"'));
  expect(categoriesOf(await shop.ask(EVERY_AGE))).not.toContain('overclaim');
});

test('a mistake that a fork copied counts once, whichever transcripts are left', async () => {
  const shop = workshop();
  const original = overclaim(shop.session({ id: 'aaaa1111' })).save(shop);
  const fork = original.replace('aaaa1111', 'bbbb2222');
  writeFileSync(fork, readFileSync(original, 'utf8').replaceAll('"sessionId":"aaaa1111"', '"sessionId":"bbbb2222"'));
  const counts = async () => (await shop.ask(EVERY_AGE)).findings.map(({ count }) => count);
  expect(await counts()).toEqual([1]);
  rmSync(original);
  expect(await counts()).toEqual([1]);
  rmSync(fork);
  expect(await counts()).toEqual([1]);
});

test('the hook at the end of a session is enough, and does not wait for the work', async () => {
  const shop = workshop();
  const { proposal } = await shop.ask(['guard', 'propose', '--deny-command', 'npm install', '--reason', 'Use pnpm.']);
  await shop.ask(['review', 'accept', proposal.id, '--yes'], { now: () => 1000 });
  const file = overclaim(shop.session()).bash('npm install left-pad', 'added 1').save(shop);
  const tallies = join(shop.data, 'tallies.jsonl');
  const lock = join(shop.data, 'keep.lock');
  await withLock(lock, () => {
    const input = JSON.stringify({ session_id: 'a', cwd: shop.repo });
    expect(shop.run(['hook', 'claude', 'SessionEnd'], { input, env: { REINS_KEEP: '' } }).status).toBe(0);
  });
  await expect
    .poll(() => existsSync(tallies) && readFileSync(tallies, 'utf8'), { timeout: 60_000 })
    .toMatch(/searchedBy/);
  await withLock(lock, () => rmSync(file));

  expect(categoriesOf(await shop.ask(EVERY_AGE))).toContain('overclaim');
  expect((await shop.ask(['efficacy'])).guards).toMatchObject([{ verdict: 'PERSISTING', after: { k: 1, n: 1 } }]);
});
