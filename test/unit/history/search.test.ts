import { expect, test } from 'vitest';
import { inProcess } from '../../support/in-process.ts';
import { sandbox } from '../../support/sandbox.ts';
import { claudeSession } from '../../support/transcripts.ts';

function searching() {
  const box = inProcess(sandbox());
  const session = (id, more = {}) => claudeSession({ id, cwd: box.repo, ...more });
  const search = (...args) => box.ok(['sessions', 'search', ...args]);
  const places = async (...args) => (await search(...args)).matches.map(({ session, line }) => `${session}:${line}`);
  return { box, session, search, places };
}

test('it finds messages, calls and errors that hold every word, newest first, within the filters', async () => {
  const { box, session, search, places } = searching();
  const file = session('new')
    .user('Why is the Checkout test flaky?')
    .say('The flaky part is the\nclock, not checkout.')
    .bash('npm test -- checkout', 'Error: connection refused', 1)
    .save(box);
  session('old', { start: Date.now() - 20 * 86_400_000 })
    .user('A flaky checkout again.')
    .save(box);
  session('other', { cwd: '/srv/blog', start: 1e12 }).user('No flaky checkout here.').save(box);

  expect(await search('checkout', 'flaky', '--limit', '2')).toMatchObject({
    matches: [
      { session: 'new', file, line: 2, kind: 'assistant', quote: 'The flaky part is the clock, not checkout.' },
      { session: 'new', file, line: 1, kind: 'human' },
    ],
    total: 3,
    sessions: 2,
    next: { command: 'reins sessions show new:2' },
  });
  expect(await places('"flaky checkout"', '--all-projects')).toEqual(['old:1', 'other:1']);
  expect(await places('"the clock"')).toEqual(['new:2']);
  expect(await places('flaky', '--kind', 'human', '--days', '7')).toEqual(['new:1']);
  expect(await places('flaky', '--session', 'other')).toEqual(['other:1']);
  expect(await places('npm refused')).toEqual(['new:3']);
  expect(await search('.*')).toMatchObject({
    matches: [],
    next: { command: expect.stringContaining('--all-projects') },
  });
  expect(await box.json(['sessions', 'search', ' '])).toMatchObject({ error: 'usage' });
});

test('case, accents, width and composition do not count, in any script, and the quote is as it was written', async () => {
  const { box, session, search } = searching();
  const cases = [
    ['cafe', 'Le CAFE\u0301 est fermé.'],
    ['ТЕСТЫ', 'Запусти тесты.'],
    ['ﾃｽﾄ', '先にテストを実行して'],
    ['배포', '오늘은 배포하지 마'.normalize('NFD')],
    ['STRASSE', 'Die Straße fehlt.'],
    ['istanbul', 'İstanbul bölgesi'],
  ];
  cases.reduce((all, [, text]) => all.user(text).say('Fine.'), session('scripts')).save(box);
  for (const [words, quote] of cases) expect((await search(words)).matches).toMatchObject([{ quote }]);
  expect((await search('デスト')).matches).toEqual([]);

  session('long')
    .user(`${'e\u0301… '.repeat(900)}the needle ${'and more '.repeat(200)}`)
    .save(box);
  expect((await search('needle')).matches[0].quote).toMatch(/^….{40,80}the needle.{80,}…$/);
});

test('a secret is neither shown nor found, a copy counts once, and a forgotten session not at all', async () => {
  const { box, session, search, places } = searching();
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  const original = session('original').user(`Deploy with ${token} today.`).say('Done.');
  original.save(box);
  const fork = session('forked', { start: Date.now() });
  for (const record of original.records) fork.raw({ ...record, sessionId: 'forked' });
  fork.user('And tomorrow.').save(box);

  const { matches } = await search('deploy');
  expect(matches).toHaveLength(1);
  expect(matches[0].quote).not.toContain(token);
  expect(await places(token.slice(4, 24))).toEqual([]);
  await box.ok(['forget', 'forked', '--yes']);
  expect(await places('tomorrow')).toEqual([]);
});

test('a session that says more than the index keeps is still searched to its end', async () => {
  const { box, session, places } = searching();
  const long = session('long').user('Begin.');
  for (let turn = 0; turn < 40; turn++) long.say('word '.repeat(11_000));
  long.say('The needle.').save(box);
  expect(await places('needle')).toEqual(['long:42']);
});
