import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { endOf, tellingPart } from '../../../src/memory/reading/cuts.ts';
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
  expect(page).toMatchObject({ messages: 2, unread: 0, next: { command: `reins dream add --batch ${page.batch}` } });
  expect(page.text).toContain(`${session.id.slice(0, 8)} L3 person: ${WORDS}\n  after: Here is my long report.`);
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
  const session = shop.session().user('Go.');
  for (let count = 0; count < 150; count++) session.user(`Message ${count}: ${'긴 설명 '.repeat(90)}`);
  session.save(shop);
  const seen = [];
  for (let page = await shop.ok(['dream', 'read']); page.batch; page = await shop.ok(['dream', 'read'])) {
    expect(Buffer.byteLength(page.text)).toBeLessThanOrEqual(16_000);
    seen.push(...page.text.match(/(?<=Message )\d+/g).map(Number));
    await shop.ok(['dream', 'add', '--batch', page.batch], { input: '{"claims": []}' });
  }
  expect(seen.sort((a, b) => a - b)).toEqual([...Array(150).keys()]);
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

test('a page has like messages together, the likeliest first, and no assent, routine step or log', async () => {
  const shop = memoryShop();
  const log = Array.from({ length: 40 }, (_, at) => `2026-01-02 worker ${at} stalled`).join('\n');
  const first = ['the sidebar looks narrow', 'Approved.', 'yes', 'commit and push', log, 'why did you mock the clock?'];
  for (const messages of [first, ['the footer has a gap', 'no need to mock the clock']]) {
    const session = shop.session().user('Go.');
    for (const message of messages) session.say('Done.').user(message);
    session.save(shop);
  }
  const { text } = await shop.ok(['dream', 'read']);
  const shown = text.match(/(?<=person: ).*/g);
  expect(text).toMatch(/^## Alike, in 2 sessions\n/);
  expect(shown.slice(0, 2)).toEqual([expect.stringContaining('clock'), expect.stringContaining('clock')]);
  expect(shown.slice(2).sort()).toEqual(['the footer has a gap', 'the sidebar looks narrow']);
});

test('a cut keeps the sentence with the lesson, and a border is no context', () => {
  const filler = 'The table looks fine on my screen. '.repeat(6);
  expect(tellingPart(`${filler}Dates must be in UTC. ${filler}`, 30)).toMatch(/^…Dates must be in UTC\. .*…$/);
  expect(['Done. `──────────`', 'No response requested.'].map((turn) => endOf(turn, 30))).toEqual(['Done.', '']);
});

function saying(...messages) {
  const shop = memoryShop();
  const evidence = messages.map((quote) => {
    const session = shop.session().user('Go.').say('Done.').user(quote);
    session.save(shop);
    return { session: session.id, line: 3, quote };
  });
  const add = async (...claims) => (await shop.ok(['dream', 'add'], { input: JSON.stringify({ claims }) })).claims;
  return { shop, evidence, add };
}

test("an agent's words replace code's for good, and it is told what became of each claim", async () => {
  const { shop, evidence, add } = saying('always delegate stuff u know', 'delegate the migration plan');
  const [{ id }] = (await shop.dream()).proposals;
  const text = 'Delegate implementation plans to subagents.';
  const [first] = await add({ text, evidence: [evidence[0]] });
  expect(first).toMatchObject({ fate: 'staged', replaced: [id], sessions: 1 });
  expect(await add({ text, evidence: [evidence[1]] })).toMatchObject([
    { fate: 'joined', proposal: first.proposal, sessions: 2 },
  ]);
  await shop.dream();
  expect(await shop.queue()).toMatchObject([{ body: text }]);
  await shop.decide('reject');
  expect(await add({ text, evidence })).toMatchObject([{ fate: 'rejected', proposal: first.proposal }]);
  expect((await shop.dream()).staged).toBe(0);
});

test('a narrower lesson stands beside the proposal whose message it quotes', async () => {
  const { shop, evidence, add } = saying('update the docs', 'update both READMEs');
  await shop.dream();
  const text = 'Keep the two READMEs in step.';
  expect(await add({ text, evidence: [evidence[1]] })).toMatchObject([{ fate: 'staged', replaced: [] }]);
  await shop.dream();
  expect(await shop.queue()).toHaveLength(2);
});

test("a mention is the person's own words, and the closest quote is shown", async () => {
  const { shop, evidence, add } = saying(
    'have @"design-critic (agent)" review every screen',
    'hm, a review might help',
  );
  const mention = { ...evidence[0], quote: 'have @"design-critic (agent)"' };
  await add({ text: 'Have the design-critic agent review new screens.', evidence: [mention, evidence[1]] });
  expect((await shop.text(['review', 'list'])).stdout).toContain(`“${mention.quote}”`);
});

test.each([
  [{ kind: 'deny-command', command: '*', except: ['wrap'] }, 'wrap bazel', 2],
  [{ kind: 'require-command', command: 'bazel test', before: 'git commit' }, 'bazel', 2],
  [{ kind: 'require-command', command: 'bazel test', before: 'git commit' }, 'bazel clean', 0],
])('of the guards %j and a ban on %j, %i say that they conflict', async (guard, command, count) => {
  const { shop, evidence, add } = saying('mind how bazel is started');
  await add(
    { text: 'Start bazel the usual way.', evidence, guard },
    { text: 'Leave bazel to CI.', evidence, guard: { kind: 'deny-command', command } },
  );
  const { stdout } = await shop.text(['review', 'list']);
  expect(stdout.match(/ guard: /g)).toHaveLength(2);
  expect(stdout.match(/This conflicts/g) ?? []).toHaveLength(count);
});

const FINDING = {
  category: 'missed-convention',
  severity: 'medium',
  title: 'Wrote a long report',
  symptom: 'Three paragraphs for a typo.',
  cause: 'Unknown.',
  proposal: 'Ask for short reports.',
  evidence: [{ line: 3, quote: 'three paragraphs for a typo' }],
};

test("the guide's own example is an answer, and findings and guards come back with it or not at all", async () => {
  const shop = memoryShop();
  const session = shop
    .session()
    .user('Fix the typo.')
    .say('Here is my long report.')
    .user(`${WORDS}. And you forgot the changelog`);
  session.save(shop);
  const { guide, batch } = await shop.ok(['dream', 'read', '--guide']);
  const { claims } = JSON.parse(/```json\n(.*?)```/s.exec(guide)[1].replace('42', '3').replace('4d0830de', session.id));
  const add = (finding) =>
    shop.ask(['dream', 'add', '--batch', batch, '--answer', JSON.stringify({ claims, findings: [finding] })]);
  for (const wrong of [{ session: 'nobody' }, { evidence: [] }, { evidence: [{ line: 3, quote: 'never said this' }] }])
    expect(await add({ ...FINDING, session: session.id, ...wrong })).toMatchObject({ error: 'false_evidence' });
  expect(await shop.listed()).toEqual([]);
  expect(await add({ ...FINDING, session: session.id })).toMatchObject({
    staged: 1,
    guards: [{ rule: claims[0].guard }],
  });
  expect((await shop.ok(['homework'])).findings).toContainEqual(expect.objectContaining({ title: FINDING.title }));
});

test('a session that homework had read for lessons is not handed out by dream', async () => {
  const { shop, session, claim } = withMessage();
  const add = (answer) => shop.ok(['homework', 'add'], { input: JSON.stringify(answer) });
  await add({ findings: [FINDING] });
  expect((await shop.ok(['dream', 'read'])).batch).not.toBeNull();
  expect((await add({ findings: [], claims: [claim()] })).proposals).toMatchObject([{ body: claim().text }]);
  expect((await shop.ok(['dream', 'read'])).batch).toBeNull();
  session.say('Done.').user('The banner overlaps the menu.').save(shop);
  expect((await shop.ok(['dream', 'read'])).messages).toBe(1);
});

test('at a terminal, dream offers the installed agent with its cost, and a no sends nothing', async () => {
  const shop = memoryShop();
  const session = shop.session().user('Go.');
  for (let count = 0; count < 25; count++) session.say('Done.').user(`The margin of panel ${count} looks uneven.`);
  session.save(shop);
  const shown = [];
  const dream = (agrees, env) =>
    shop.ok(['dream'], {
      env,
      terminal: { width: 100, show: (text) => shown.push(text), confirm: async () => agrees },
    });
  const folder = join(shop.home, 'agent');
  await dream(true, { PATH: folder });
  expect(shown).toEqual([]);

  const reply = JSON.stringify({ type: 'result', result: '{"claims": []}', structured_output: { claims: [] } });
  shop.write(
    'agent/claude',
    `#!${process.execPath}\nprocess.stdin.resume().on('end', () => console.log(${JSON.stringify(reply)}));\n`,
  );
  chmodSync(join(folder, 'claude'), 0o755);
  const env = { PATH: `${folder}:${shop.env.PATH}` };
  expect((await dream(false, env)).agent).toBeNull();
  expect(shown).toEqual([expect.stringMatching(/25 of your messages.*about 2,000 tokens.*1 call/)]);
  expect((await dream(true, env)).agent).toMatchObject({ client: 'claude', messages: 25 });
  await dream(true, env);
  expect(shown).toHaveLength(2);
});
