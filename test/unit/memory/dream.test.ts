import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeCorpus } from '../../../bench/corpus/corpus.ts';
import { scorePlanted } from '../../../bench/corpus/score.ts';
import { codexRollout } from '../../support/transcripts.ts';
import { MISSING_PYTHON, memoryShop } from './support.ts';

const PNPM = 'From now on use pnpm, not npm.';
const NPM = 'From now on use npm, not pnpm.';
const ELSEWHERE = { cwd: '/srv/other' };

test.each([1, 2])('finds all that is planted in corpus %i, and no decoy', async (seed) => {
  const shop = memoryShop();
  makeCorpus(shop.home, { mb: 3, seed });
  const { proposals } = await shop.dream('--all-projects');
  expect(scorePlanted(shop.home, proposals)).toEqual({ preferences: 8, failures: 7, decoys: 0, others: 0 });
  await shop.decide('reject');
  expect(await shop.dream('--all-projects')).toMatchObject({ staged: 0, suppressed: { rejected: 15 } });
  expect(await shop.queue()).toEqual([]);
});

test('stages a proposal with its evidence, changes no note, and adds nothing the second time', async () => {
  const shop = memoryShop();
  const session = shop.said(`Thanks. ${PNPM} Now fix the header.`);
  shop.said('Please remember: use pnpm instead of npm');
  shop.said('Fix the footer.');
  const first = await shop.dream();
  expect(first).toMatchObject({
    read: { sessions: 3, humanMessages: 3 },
    staged: 1,
    merged: 1,
    next: { command: 'reins review' },
  });
  const [proposal] = await shop.queue();
  expect(proposal).toMatchObject({
    kind: 'preference',
    body: 'Use pnpm, not npm.',
    project: shop.repo,
    prevalence: { k: 2, n: 3 },
  });
  expect(proposal.evidence[1]).toMatchObject({ session: session.id, line: 1, quote: PNPM });
  expect(proposal.claimKey).not.toContain(proposal.id);
  expect(await shop.notes('--all-projects')).toEqual([]);
  expect(shop.git(['status', '--short'])).toBe('');

  const log = readFileSync(join(shop.data, 'proposals.jsonl'), 'utf8');
  expect(await shop.dream()).toMatchObject({ staged: 0, merged: 0, waiting: 1 });
  expect(readFileSync(join(shop.data, 'proposals.jsonl'), 'utf8')).toBe(log);

  shop.said('Always use pnpm.');
  await shop.dream();
  expect(await shop.queue()).toMatchObject([
    { id: proposal.id, claimKey: proposal.claimKey, prevalence: { k: 3, n: 4 } },
  ]);
});

test("a script's prompt and a fork's copy are not the person speaking", async () => {
  const shop = memoryShop();
  shop.said('Always answer in JSON please.', { entrypoint: 'sdk-cli' });
  const turns = [['use tabs everywhere', 'OK.']];
  const save = (id, meta, start) =>
    shop.write(
      `.codex/sessions/2026/01/01/rollout-${id}.jsonl`,
      codexRollout({ id, cwd: shop.repo, meta, start }, turns),
    );
  save('parent', {}, 1e12);
  for (const id of ['fork-1', 'fork-2']) save(id, { forked_from_id: 'parent' }, 1e12 + 1e6);
  expect(await shop.dream()).toMatchObject({
    read: { automated: 1 },
    proposals: [{ body: 'Use tabs everywhere.', evidence: [{ session: 'parent' }] }],
  });
});

test('what may be meant for the moment is proposed once it is said in a second session', async () => {
  const shop = memoryShop();
  shop.said("don't run the e2e suite locally");
  expect((await shop.dream()).staged).toBe(0);
  shop.said('No, do not run the e2e suite locally!');
  expect((await shop.dream()).staged).toBe(1);
});

test('prevalence is over the window, where a preference may be missing and a failure may not', async () => {
  const shop = memoryShop();
  shop.said(PNPM);
  for (const _ of [1, 2]) shop.ran([MISSING_PYTHON]);
  for (let count = 0; count < 8; count++) shop.said('Fix the header.');
  const { proposals, read } = await shop.dream('--max-sessions', '3');
  expect(read).toMatchObject({ sessions: 11, window: 3 });
  expect(proposals).toMatchObject([{ kind: 'preference', prevalence: { k: 0, n: 3 } }]);
});

test('--max-proposals keeps those with most evidence, and a second run does not go on to the rest', async () => {
  const shop = memoryShop();
  for (const text of ['Always add tests.', 'Always sign commits.', 'Always ask first.', PNPM, PNPM]) shop.said(text);
  expect(await shop.dream('--max-proposals', '2')).toMatchObject({ staged: 2, suppressed: { overLimit: 2 } });
  await shop.dream('--max-proposals', '2');
  expect(await shop.bodies()).toEqual(['Use pnpm, not npm.', 'Always add tests.']);
});

test("a proposal is its project's, until it is said in another too", async () => {
  const shop = memoryShop();
  shop.said(PNPM);
  shop.said(PNPM, ELSEWHERE);
  shop.said('Never push to main.', ELSEWHERE);
  await shop.dream();
  expect(await shop.queue()).toMatchObject([{ project: shop.repo }]);
  await shop.dream('--all-projects');
  await shop.dream();
  expect(await shop.queue()).toMatchObject([{ project: null, prevalence: { k: 2, n: 3 } }, { project: '/srv/other' }]);
  expect(await shop.ok(['review', 'list'])).toMatchObject({
    proposals: [
      { kind: 'preference', project: null },
      { kind: 'guard', project: null },
    ],
    elsewhere: 2,
  });
});

test('a rejection outlasts more evidence, rewording and other projects, but does not cover its opposite', async () => {
  const shop = memoryShop();
  shop.said(PNPM);
  for (const _ of [1, 2]) shop.ran([MISSING_PYTHON]);
  await shop.dream();
  await shop.decide('reject', '--reason', 'not true');
  shop.said('Please remember: prefer pnpm over npm');
  shop.said('From now on use pnpm instead of npm for installing packages.');
  shop.said(PNPM, ELSEWHERE);
  shop.ran([['python other.py', 'sh: 1: python: not found', 127], ['python3 other.py']], ELSEWHERE);
  expect(await shop.dream('--all-projects')).toMatchObject({ staged: 0, earlier: { accepted: 0, rejected: 2 } });
  shop.said(NPM);
  await shop.dream();
  expect(await shop.bodies()).toEqual(['Use npm, not pnpm.']);
});

test('a note that was edited or deleted by hand is not made again', async () => {
  const shop = memoryShop();
  const { path } = await shop.learn(PNPM);
  writeFileSync(path, 'Install with corepack.\n');
  shop.said(PNPM);
  expect(await shop.dream()).toMatchObject({ staged: 0, suppressed: { known: 1 }, earlier: { accepted: 1 } });
  expect(readFileSync(path, 'utf8')).toBe('Install with corepack.\n');
  rmSync(path);
  expect((await shop.dream()).staged).toBe(0);
});

test("what a team's note already says is not proposed", async () => {
  const shop = memoryShop();
  shop.writeInRepo('reins/memory/tools.md', '- Use pnpm instead of npm.\n- Use tabs.\n');
  shop.said(PNPM);
  expect(await shop.dream()).toMatchObject({ staged: 0, suppressed: { known: 1 } });
});

test('an opposite supersedes the note, and the old words do not turn it back unless they are said again', async () => {
  const shop = memoryShop();
  const { path } = await shop.learn(PNPM);
  shop.said(NPM);
  expect((await shop.dream()).proposals).toMatchObject([
    { action: 'supersede', replaces: { body: 'Use pnpm, not npm.' } },
  ]);
  expect((await shop.dream()).staged).toBe(0);
  await shop.decide('accept');
  expect(await shop.notes()).toMatchObject([{ path, body: 'Use npm, not pnpm.' }]);
  expect((await shop.dream()).staged).toBe(0);

  shop.said(PNPM);
  expect((await shop.dream()).proposals).toMatchObject([{ action: 'supersede', body: 'Use pnpm, not npm.' }]);
  await shop.decide('accept');
  expect((await shop.dream()).staged).toBe(0);
});

test('opposites wait side by side, and once one is accepted the other would supersede it', async () => {
  const shop = memoryShop();
  for (const text of [PNPM, PNPM, NPM]) shop.said(text);
  const { proposals } = await shop.dream();
  expect(proposals.map(({ body }) => body)).toEqual(['Use pnpm, not npm.', 'Use npm, not pnpm.']);
  await shop.ok(['review', 'accept', proposals[0].id, '--yes']);
  await shop.dream();
  expect(await shop.queue()).toMatchObject([{ action: 'supersede', body: 'Use npm, not pnpm.' }]);
});

test('one project overrides a global note for itself alone', async () => {
  const shop = memoryShop();
  await shop.learn(PNPM, '--global');
  shop.said(NPM);
  await shop.dream();
  await shop.decide('accept');
  const context = async (cwd) => (await shop.ok(['memory', 'context'], { cwd })).notes.map(({ body }) => body);
  expect([await context(shop.repo), await context(shop.home)]).toEqual([
    ['Use npm, not pnpm.'],
    ['Use pnpm, not npm.'],
  ]);
});

test('nothing is learnt from what reins printed or delivered', async () => {
  const shop = memoryShop();
  await shop.learn('Never push to main.');
  shop.said('Always sign commits.');
  const printed = [];
  for (const command of ['dream', 'review list', 'memory context', 'memory list', 'dream read'])
    printed.push((await shop.text(command.split(' '))).stdout);
  const [before] = await shop.queue();
  printed.push((await shop.text(['review', 'show', before.id])).stdout);
  for (const text of printed) shop.said(text, ELSEWHERE);
  expect(await shop.dream('--all-projects')).toMatchObject({ staged: 0, merged: 0 });
});

test('forget takes the quotes, the counts and what rested on them, and a rejection still holds', async () => {
  const shop = memoryShop();
  const session = shop
    .session()
    .user('Never deploy the zebra service.')
    .user('Always feed the walrus first.')
    .user(PNPM);
  const file = session.save(shop);
  shop.said(PNPM);
  const { proposals } = await shop.dream();
  await shop.ok(['dream', 'read']);
  await shop.ok(['review', 'reject', proposals.find(({ body }) => body.includes('zebra')).id, '--yes']);
  rmSync(file);

  expect(await shop.ok(['forget', session.id, '--yes'])).toMatchObject({ proposals: 4 });
  expect(shop.stored()).not.toMatch(/zebra|walrus/);
  expect(shop.stored().split(session.id)).toHaveLength(2);
  shop.said('Never deploy the zebra service.');
  await shop.dream();
  expect(await shop.queue()).toMatchObject([{ body: 'Use pnpm, not npm.', prevalence: { k: 1 } }]);
});
