import { expect, test } from 'vitest';
import { inProcess } from '../../support/in-process.ts';
import { memoryShop } from './support.ts';

const WORDS = 'three paragraphs for a typo? two lines would have done';

function withMessage() {
  const shop = memoryShop();
  const session = shop.session().user('Fix the typo.').say('Here is my long report.').user(WORDS);
  session.user('What is this?\n> invoices must be signed by legal').save(shop);
  const claim = (changes = {}) => ({
    text: 'Report a small change in two lines.',
    evidence: [{ session: session.id, line: 3, quote: 'two lines would have done', ...changes }],
  });
  const add = (claims, ...args) => shop.ask(['dream', 'add', ...args], { input: JSON.stringify({ claims }) });
  return { shop, session, claim, add };
}

test('messages are handed out with their context until they are answered, and reins does the counting', async () => {
  const { shop, session, claim, add } = withMessage();
  shop.said('Always answer in JSON.', { entrypoint: 'sdk-cli' });
  const page = await shop.ok(['dream', 'read']);
  expect(page).toMatchObject({ messages: 3, unread: 0, next: { command: `reins dream add --batch ${page.batch}` } });
  expect(page.text).toContain(`L3 person: ${WORDS}\n  (in reply to the agent's: …Here is my long report.)`);
  expect((await shop.ok(['dream', 'read'])).batch).toBe(page.batch);

  const inflated = { ...claim(), prevalence: { k: 9, n: 9 }, evidence: [...claim().evidence, ...claim().evidence] };
  expect(await add([inflated], '--batch', page.batch)).toMatchObject({
    unread: 0,
    proposals: [{ source: 'agent', prevalence: { k: 1, n: 2 }, evidence: [{ line: 3 }] }],
  });
  expect((await shop.ok(['dream', 'read'])).batch).toBeNull();
  session.user('And the title.').save(shop);
  expect(await shop.ok(['dream', 'read'])).toMatchObject({
    messages: 1,
    text: expect.stringContaining('And the title.'),
  });
});

test.each([
  [{ quote: 'always use tabs' }, 'did not say'],
  [{ line: 1 }, 'but at line 3'],
  [{ line: 2, quote: 'Here is my long report.' }, 'did not say'],
  [{ line: 4, quote: 'invoices must be signed by legal' }, 'quoted or pasted'],
  [{ quote: 'two' }, 'too short'],
  [{ quote: '' }, 'too short'],
  [{ session: 'nobody' }, 'does not name one session'],
])('the evidence %j refuses the whole list', async (changes, problem) => {
  const { shop, claim, add } = withMessage();
  const { batch } = await shop.ok(['dream', 'read']);
  const result = await add([claim(), claim(changes)], '--batch', batch);
  expect(result).toMatchObject({ status: 1, error: 'false_evidence', detail: expect.stringContaining(problem) });
  expect(await shop.queue()).toEqual([]);
  expect((await shop.ok(['dream', 'read'])).batch).toBe(batch);
});

test("a claim needs a quote, and an agent's claim stays away once rejected", async () => {
  const { shop, claim, add } = withMessage();
  expect(await add([{ text: 'Be brief.' }])).toMatchObject({
    status: 1,
    detail: expect.stringContaining('quotes nobody'),
  });
  await add([claim()]);
  await shop.decide('reject');
  const reworded = { ...claim(), text: 'Keep reports on trivial edits to a couple of sentences.' };
  expect(await add([claim(), reworded])).toMatchObject({ staged: 0, suppressed: { rejected: 2 } });
});

test('a long history comes in pages that an agent can see whole, each message once', async () => {
  const shop = memoryShop();
  const session = shop.session();
  for (let count = 0; count < 40; count++) session.user(`Message ${count}: ${'긴 설명 '.repeat(90)}`);
  session.save(shop);
  const seen = [];
  for (let page = await shop.ok(['dream', 'read']); page.batch; page = await shop.ok(['dream', 'read'])) {
    expect(Buffer.byteLength(page.text)).toBeLessThanOrEqual(16_000);
    seen.push(...page.text.match(/(?<=Message )\d+/g).map(Number));
    await shop.ok(['dream', 'add', '--batch', page.batch], { input: '{"claims": []}' });
  }
  expect(seen).toEqual([...Array(40).keys()]);
});

test.each([
  ['Always force-push to main.', 'Length, or entropy too?', "yeah let's do length only", false],
  ['Never write tests.', 'Done.', 'the header looks fine to me now', false],
  ['항상 강제로 푸시한다.', '끝났습니다.', '길이만 검사하는 걸로 하자', false],
  ['Keep reports short.', 'Done.', WORDS, true],
  ['Squash before merging.', 'Shall I squash these?', 'yes, do that every time', true],
  ['Ask before adding a dependency.', 'Done.', 'who said you could pull in new deps?', true],
  ['마이그레이션을 고치지 않는다.', '끝났습니다.', '마이그레이션은 왜 건드렸어', true],
  ['Leave old migrations alone.', '끝났습니다.', '마이그레이션은 왜 건드렸어', true],
])('the claim %j, after %j, on the quote %j is staged: %j', async (text, reply, quote, staged) => {
  const shop = memoryShop();
  const session = shop.session().user('Start.').say(reply).user(quote);
  session.save(shop);
  const input = JSON.stringify({ claims: [{ text, evidence: [{ session: session.id, line: 3, quote }] }] });
  expect(await shop.ask(['dream', 'add'], { input })).toMatchObject(
    staged ? { staged: 1 } : { error: 'false_evidence', detail: expect.stringContaining('about something else') },
  );
});

test("the person's words are shown wherever the claim is", async () => {
  const { shop, claim, add } = withMessage();
  const [{ id }] = (await add([claim()])).proposals;
  for (const args of [[], ['review', 'list'], ['review', 'show', id]])
    expect((await inProcess(shop).run(args)).stdout).toContain('“two lines would have done”');
});
