import { expect, test } from 'vitest';
import { pairUp } from '../../../bench/labelled/lessons.ts';
import { loadDigests } from '../../../src/cli/digests.ts';
import { withHistory } from '../../../src/history/history.ts';
import { loadAskedFor } from '../../../src/memory/index.ts';
import { memoryShop } from './support.ts';

const ELSEWHERE = { cwd: '/srv/other' };
const STANDING = 'Do or offer this whenever it applies, without waiting to be asked.';

/** A session for each message, in which it follows a piece of work. `answer` adds what the agent did next. */
function askAfterWork(shop, messages, answer = (session) => session, options = {}) {
  return messages.map((message) => {
    const session = shop.session(options).user('Fix the rounding.').edit('src/price.ts').say('Fixed.').user(message);
    answer(session).say('Done.').save(shop);
    return session;
  });
}

test('a chore that is asked for in several languages is one lesson, with every message and an order guard', async () => {
  const shop = memoryShop();
  const wordings = [
    'commit, and put it in the changelog',
    'you forgot the changelog',
    'dopisz to do listy zmian',
    '変更履歴も更新してください',
  ];
  const sessions = askAfterWork(shop, wordings, (session) => session.edit('CHANGELOG.md'));
  const { proposals, guards } = await shop.dream();
  expect(proposals).toMatchObject([{ body: expect.stringContaining('changelog entry'), prevalence: { k: 4, n: 4 } }]);
  expect(proposals[0].evidence.map(({ session, line }) => `${session}:${line}`).sort()).toEqual(
    sessions.map(({ id }) => `${id}:5`).sort(),
  );
  expect(guards).toMatchObject([{ rule: { kind: 'require-edit', glob: 'CHANGELOG.md', before: 'git commit' } }]);
  expect((await shop.text(['review', 'list'])).stdout).toContain('you asked for this in 4 of 4 sessions');
  expect(await shop.dream()).toMatchObject({ staged: 0, guards: [], waiting: 1 });
});

test("the guard of a check names the project's own command", async () => {
  const shop = memoryShop();
  askAfterWork(shop, ['did you run the linter?', 'lint is failing'], (session) =>
    session.bash('just lint 2>&1 | tail'),
  );
  expect((await shop.dream()).guards).toMatchObject([
    { rule: { kind: 'require-command', command: 'just lint', before: 'git commit' } },
  ]);
});

test('a check that is written down gets no second guard from the requests for it', async () => {
  const shop = memoryShop();
  shop.writeInRepo('AGENTS.md', '- Run `just lint` before you commit.\n');
  askAfterWork(shop, ['did you run the linter?', 'lint is failing'], (session) => session.bash('just lint'));
  expect((await shop.dream()).guards).toMatchObject([{ written: { file: 'AGENTS.md' } }]);
});

test('a request to silence the linter is none to run it', async () => {
  const shop = memoryShop();
  askAfterWork(shop, ['did you run the linter?', 'add a directive to suppress the lint warnings']);
  expect((await shop.dream()).proposals).toEqual([]);
});

test('the quote that is shown is a typical one', async () => {
  const shop = memoryShop();
  const typical = ['add a test', 'please add a test for it', 'can you add tests as well?'];
  askAfterWork(shop, [...typical, 'create a test in that worktree']);
  await shop.dream();
  expect((await shop.text(['review', 'list'])).stdout).toMatch(/“[^”]*add[^”]*”/);
});

test('any other request takes three sessions, and keeps its first wording and its rejection as it grows', async () => {
  const shop = memoryShop();
  askAfterWork(shop, ['please update the German translations', 'can you update the German translations too?']);
  expect((await shop.dream()).staged).toBe(0);
  askAfterWork(shop, ['did you update the German translations?']);
  expect((await shop.dream()).proposals).toMatchObject([{ body: `Update the German translations. ${STANDING}` }]);
  await shop.decide('reject');
  askAfterWork(shop, Array(4).fill('refresh German translations'));
  askAfterWork(shop, Array(4).fill('add German translations'));
  expect((await shop.dream()).staged).toBe(0);
});

test('a request in words that reins does not know is grouped, unless it only leads to a commit', async () => {
  const shop = memoryShop();
  askAfterWork(shop, Array(3).fill('odśwież zrzuty ekranu'), (session) => session.bash('make shots'));
  askAfterWork(shop, Array(3).fill('zatwierdź wszystkie zmiany'), (session) => session.bash('git commit -am x'));
  expect((await shop.dream()).proposals).toMatchObject([{ body: expect.stringContaining('zrzuty ekranu') }]);
});

test('one objection in two wordings is a lesson', async () => {
  const shop = memoryShop();
  askAfterWork(shop, ["we don't need feature flags", 'why did you add a feature flag?']);
  expect((await shop.dream()).proposals).toMatchObject([
    { body: "We don't need feature flags.", prevalence: { k: 2 } },
  ]);
});

test.each([
  'commit this',
  'commit and push',
  'yes, go ahead',
  'open a PR',
  'address the review comments',
  'コミットしてください',
  'what does the invoice parser do?',
  'the invoice total is wrong',
  "don't update the changelog yet",
  'show me the changelog',
  'get it reviewed by QA and security champion',
  'Staff Engineer',
  `${'XYZ'.repeat(30)} went missing from here`,
  'bump the version and publish',
  'create the nightly release',
])('%j is no lesson, however often it is said', async (message) => {
  const shop = memoryShop();
  askAfterWork(shop, Array(4).fill(message));
  expect((await shop.dream()).proposals).toEqual([]);
});

test("a session's own task is no lesson, and a resend counts once", async () => {
  const shop = memoryShop();
  for (const name of ['parser', 'cart', 'router']) shop.said(`Write tests for the ${name}.`);
  askAfterWork(shop, ['update the README', 'update the README'], (session) =>
    session.say('On it.').user('update the README'),
  );
  const { proposals } = await shop.dream();
  expect(proposals).toMatchObject([{ body: expect.stringContaining('README'), evidence: [{ line: 5 }, { line: 5 }] }]);
});

test("requests, and rules about a project's code, stay with their project", async () => {
  const shop = memoryShop();
  for (const options of [{}, ELSEWHERE]) {
    askAfterWork(shop, ['add tests', 'add tests'], undefined, options);
    shop.said('From now on register routes in server/routes.go.', options);
  }
  await shop.dream('--all-projects');
  const projects = (await shop.queue()).map(({ project }) => project);
  expect(projects.sort()).toEqual([shop.repo, shop.repo, '/srv/other', '/srv/other'].sort());
});

test('a chore makes one note, whatever else its words could be taken for', async () => {
  const shop = memoryShop();
  askAfterWork(shop, ['do it on a feature branch', 'create from a feature branch', 'checkout a feature branch']);
  askAfterWork(shop, Array(3).fill('keep feature branch'));
  expect((await shop.dream()).proposals).toMatchObject([{ body: expect.stringContaining('branch of its own') }]);
});

test('a rule that is at once said again more fully is one lesson, and the task before "add this" is none', async () => {
  const shop = memoryShop();
  const session = shop.session().user('Always run the smoke tests.').user('Always run the checkout smoke tests.');
  session.save(shop);
  shop.session().user('run the importer on the sample data').say('OK.').user('add this to CLAUDE.md').save(shop);
  expect((await shop.dream()).proposals).toMatchObject([{ body: 'Always run the checkout smoke tests.' }]);
});

test('more work on the file in hand is no chore', async () => {
  const shop = memoryShop();
  for (const wish of ['shorten the tagline', 'try warmer words'])
    shop.session().user('Draft the intro.').edit('README.md').say('Drafted.').user(wish).edit('README.md').save(shop);
  expect((await shop.dream()).proposals).toEqual([]);
});

test('what the person keeps asking for can be had without staging it', async () => {
  const shop = memoryShop();
  askAfterWork(shop, ['update the docs', 'update the docs', 'add a test', 'write tests', 'is there a test?']);
  const context = {
    cwd: shop.repo,
    home: shop.home,
    env: shop.env,
    now: Date.now,
    progress() {},
    digests: loadDigests,
  };
  const { askedFor } = await loadAskedFor();
  expect(await withHistory(context, (history) => askedFor(history, history.sessions))).toMatchObject([
    { note: expect.stringContaining('tests'), sessions: 3 },
    { note: expect.stringContaining('README'), sessions: 2 },
  ]);
  expect(await shop.queue()).toEqual([]);
});

const FACT = 'The seed script must run before the migrations, or it hangs.';

test.each([
  [
    'what it spells out',
    (one) => one.user('add a note to AGENTS.md: prices are integers in cents'),
    'Prices are integers in cents.',
  ],
  [
    "the person's turn before",
    (one) => one.user('use tabs rather than four blanks').say('OK.').user('Add this to CLAUDE.md'),
    'Use tabs rather than four blanks.',
  ],
  ["the agent's turn before", (one) => one.say(FACT).user('add that to your memory'), FACT],
  ['what the agent wrote', (one) => one.user('put this in CLAUDE.md').edit('CLAUDE.md', `## Seeds\n\n- ${FACT}`), FACT],
])('a request to keep something gives %s', async (_, go, body) => {
  const shop = memoryShop();
  go(shop.session().user('Why does it hang?').say('Let me see.')).save(shop);
  expect((await shop.dream()).proposals).toMatchObject([{ body }]);
});

test('what the agent wrote down, and is still there, is found and not proposed', async () => {
  const shop = memoryShop();
  shop.writeInRepo('CLAUDE.md', `- ${FACT} See the wiki for why.\n`);
  shop.session().user('Go.').say('Found it.').user('put this in CLAUDE.md').edit('CLAUDE.md', `- ${FACT}`).save(shop);
  expect(await shop.dream()).toMatchObject({ staged: 0, written: [{ body: FACT }] });
  expect((await shop.text(['dream'])).stdout).toContain('Left out 1 that is already written down.');
});

test('the benchmark gives a proposal one lesson at most, and none if it lumps', () => {
  const lessons = [
    { rule: 'a', at: ['s:1', 's:2'] },
    { rule: 'b', at: ['s:3'] },
  ];
  const citing = (count) => ({
    body: '',
    evidence: Array.from({ length: count }, (_, at) => ({ session: 's', line: at + 1 })),
  });
  expect([...pairUp(lessons, [citing(3)]).keys()]).toEqual([lessons[0]]);
  expect(pairUp(lessons, [citing(20)]).size).toBe(0);
});
