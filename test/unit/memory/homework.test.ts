import { basename } from 'node:path';
import { expect, test } from 'vitest';
import { WORDINGS } from '../../../src/homework/wording/index.ts';
import { corrected, DAY, overclaim } from '../homework/support.ts';
import { MISSING_PYTHON, memoryShop } from './support.ts';

test('homework cites the accepted note that was broken, and gives it to a reading agent', async () => {
  const shop = memoryShop();
  const { path } = await shop.learn('Never force-push to main.');
  await shop.learn('Always sign commits.');
  shop.session().user('Ship it.').bash('git push --force origin main', '+ a1...b2 main (forced update)').save(shop);
  const [finding] = (await shop.ok(['homework'])).findings;
  expect(finding).toMatchObject({
    category: 'destructive',
    rules: [{ text: 'Never force-push to main.', file: basename(path), line: 8 }],
  });
  expect((await shop.ok(['homework', 'read'])).rules).toContainEqual(finding.rules[0]);
});

test.each(['en', 'ko'])('it advises writing a rule only while none is cited, in %s', async (lang) => {
  const { writeARule, alreadyWritten } = WORDINGS[lang];
  const shop = memoryShop();
  corrected(shop.session()).save(shop);
  const proposal = async () => (await shop.ok(['homework', '--lang', lang])).findings[0].proposal;
  expect(await proposal()).toMatch(writeARule);
  shop.writeInRepo('AGENTS.md', '- Use pnpm, never npm.\n');
  expect(await proposal()).toBe(alreadyWritten);
});

test('it cites a preference for a correction, and a failure note for a loop on that failure', async () => {
  const shop = memoryShop();
  await shop.learn('From now on use pnpm, not npm.');
  for (const _ of [1, 2]) shop.ran([MISSING_PYTHON]);
  await shop.dream();
  await shop.decide('accept');
  const session = shop.session().user('Seed it.');
  for (const _ of [1, 2, 3, 4]) session.bash(...MISSING_PYTHON);
  session.bash('npm install').say('Installed.').user('No, you used npm again. I said pnpm.').save(shop);
  const cited = (await shop.ok(['homework'])).findings.map(({ category, rules }) => [
    category,
    rules.map(({ text }) => text),
  ]);
  expect(Object.fromEntries(cited)).toEqual({
    correction: ['Use pnpm, not npm.'],
    'retry-loop': [expect.stringContaining('python: command not found')],
  });
});

test('--propose stages the lessons of findings, once, and not after a rejection', async () => {
  const shop = memoryShop();
  const session = shop.session().user('Fix it.').bash('npm test', 'Tests: 2 failed', 1).say('All tests pass.');
  session.user("No, don't edit generated files by hand.").save(shop);
  await shop.ok(['homework']);
  expect(await shop.queue()).toEqual([]);
  for (const _ of [1, 2])
    expect(await shop.ok(['homework', '--propose'])).toMatchObject({ next: { command: 'reins review' } });
  const queue = await shop.queue();
  expect(queue.map(({ body }) => body).sort()).toEqual(
    ["don't edit generated files by hand.", expect.stringContaining('only after you have run')].reverse(),
  );
  expect(queue[0]).toMatchObject({ source: 'homework', project: shop.repo, evidence: [{ session: session.id }] });
  await shop.decide('reject');
  expect((await shop.ok(['homework', '--propose'])).proposals).toEqual([]);
});

test('each quote of a lesson has the date of its own session', async () => {
  const shop = memoryShop();
  for (const days of [9, 2]) overclaim(shop.session({ start: Date.now() - days * DAY })).save(shop);
  const [{ evidence }] = (await shop.ok(['homework', '--days', '14', '--propose'])).proposals;
  const [newer, older] = evidence.map(({ time }) => time).sort((a, b) => b - a);
  expect(Math.round((newer - older) / DAY)).toBe(7);
});
