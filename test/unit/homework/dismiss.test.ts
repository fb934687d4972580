import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { categoriesOf, corrected, DAY, finding, overclaim, person, workshop } from './support.ts';

const WEEK = ['homework', '--days', '7'];

async function withTwoClaims() {
  const shop = workshop();
  const sessions = [overclaim(shop.session()), overclaim(shop.session())];
  for (const session of sessions) session.save(shop);
  const { findings, draft } = await shop.ask(WEEK);
  return { shop, draft, ...findings[0] };
}

/** The counts that the trend is drawn from. */
async function trendOf(shop) {
  await shop.ask(['inbox']);
  const lines = readFileSync(join(shop.data, 'mistake-counts.jsonl'), 'utf8').trim().split('\n');
  const counts = lines.map((line) => JSON.parse(line));
  return JSON.stringify(Object.fromEntries(counts.map(({ session, times }) => [session, times])));
}

test('dismissing is for a person to decide', async () => {
  const { shop, id } = await withTwoClaims();
  expect((await shop.text(WEEK)).stdout).toContain(id);
  expect(await shop.ask(['homework', 'dismiss', id])).toMatchObject({ status: 2, error: 'confirmation_required' });
  const terminal = person(false);
  expect((await shop.text(['homework', 'dismiss', id], { terminal })).stdout).toContain('Nothing changed.');
  expect(terminal.shown.join()).toContain('All tests pass.');
  expect(categoriesOf(await shop.ask(WEEK))).toEqual(['overclaim']);
  expect(await shop.ask(['homework', 'dismiss', 'F-0', '--yes'])).toMatchObject({ error: 'unknown_finding' });
});

test('a dismissed finding leaves the report, the inbox, the trend and the draft, until that is undone', async () => {
  const { shop, id, draft } = await withTwoClaims();
  const trend = await trendOf(shop);
  expect(trend).toContain('overclaim');
  expect(await shop.ask(['homework', 'dismiss', id, '--yes'])).toMatchObject({ outcome: 'dismissed' });
  expect(await shop.ask(['homework', 'dismiss', id, '--yes'])).toMatchObject({ outcome: 'unchanged' });
  expect(await shop.ask(WEEK)).toMatchObject({ findings: [], draft: null });
  expect((await shop.ask(['inbox'])).mistakes).toEqual([]);
  expect(await trendOf(shop)).not.toContain('overclaim');
  expect(existsSync(draft)).toBe(false);
  expect((await shop.ask(['homework', 'dismissed'])).dismissed).toMatchObject([{ id, whole: true }]);

  expect(await shop.ask(['homework', 'dismiss', id, '--undo', '--yes'])).toMatchObject({ outcome: 'restored' });
  expect((await shop.ask(WEEK)).findings).toMatchObject([{ id, count: 2 }]);
  expect(await trendOf(shop)).toBe(trend);
  expect((await shop.ask(['homework', 'dismissed'])).dismissed).toEqual([]);
});

test('one occurrence goes by any of its quotes, and an edited draft stays', async () => {
  const { shop, id, evidence, draft } = await withTwoClaims();
  appendFileSync(draft, 'A word of my own.\n');
  const { session, line } = evidence[1];
  const { warnings } = await shop.ask(['homework', 'dismiss', id, '--at', `${session.slice(0, 18)}:${line}`, '--yes']);
  expect(warnings.join()).toContain(draft);
  expect(existsSync(draft)).toBe(true);
  const [left] = (await shop.ask(WEEK)).findings;
  expect(left).toMatchObject({ id, count: 1 });
  expect(left.sessions).not.toContain(session);
  expect((await shop.ask(['homework', 'dismiss', id, '--at', 'none:1', '--yes'])).error).toBe('unknown_occurrence');

  await shop.ask(['forget', session, '--yes']);
  expect((await shop.ask(['homework', 'dismissed'])).dismissed).toEqual([]);
});

test('later repeats stay away, unless they are serious or in another project', async () => {
  const shop = workshop();
  const both = (options) => corrected(overclaim(shop.session(options)), 'No, use pnpm, not npm.').save(shop);
  both({ start: Date.now() - 3 * DAY });
  const now = () => Date.now() - 2 * DAY;
  for (const { id } of (await shop.ask(WEEK)).findings) await shop.ask(['homework', 'dismiss', id, '--yes'], { now });
  both({ start: Date.now() - DAY });
  expect(categoriesOf(await shop.ask(WEEK))).toEqual(['overclaim']);
  both({ start: Date.now() - 3 * DAY, cwd: join(shop.root, 'other') });
  expect(categoriesOf(await shop.ask([...WEEK, '--all-projects']))).toEqual(['overclaim', 'correction']);
});

test("an agent's finding and a broken rule can be dismissed", async () => {
  const shop = workshop();
  shop.writeInRepo('CLAUDE.md', '- Never run `npm test`.\n');
  overclaim(shop.session({ start: Date.now() + DAY })).save(shop);
  await shop.add([finding()]);
  const { findings } = await shop.ask(['homework']);
  expect(categoriesOf({ findings }).sort()).toEqual(['hallucination', 'overclaim', 'rule-violation']);
  for (const { id, category } of findings)
    if (category !== 'overclaim') await shop.ask(['homework', 'dismiss', id, '--yes']);
  expect(categoriesOf(await shop.ask(['homework']))).toEqual(['overclaim']);
});

test('low findings alone save no draft, unless one is asked for', async () => {
  const shop = workshop();
  shop.session().user('Rename the column.').say('Sorry, my mistake: that was the other table.').save(shop);
  expect(await shop.ask(['homework'])).toMatchObject({ counts: { low: 1, total: 1 }, draft: null });
  expect((await shop.ask(['homework', '--dry-run'])).draft).toMatch(/\.md$/);
});
