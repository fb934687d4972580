import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../support/sandbox.ts';
import { memoryShop } from './support.ts';

/** A file takes four points to write, so every fifth point falls on each step in turn. */
const STRIDE = process.env.REINS_TEST_ALL_KILLS === '1' ? 1 : 5;

const index = (shop) => readFileSync(join(shop.data, 'memory/MEMORY.md'), 'utf8');

test('killed at any write of an accept, each note agrees with the index and the record', async () => {
  const shop = memoryShop();
  await shop.learn('From now on use pnpm, not npm.');
  shop.said('From now on use npm, not pnpm.');
  shop.said('Always sign commits.');
  const { proposals } = await shop.dream();
  const saved = join(shop.root, 'saved');
  cpSync(shop.data, saved, { recursive: true });

  const outcomes = new Set();
  for (let point = 1, killed = true; killed; point += STRIDE) {
    rmSync(shop.data, { recursive: true });
    cpSync(saved, shop.data, { recursive: true });
    const env = { KILL_AT: `${point}`, NODE_OPTIONS: `--import=${join(ROOT, 'test/support/kill-at.mjs')}` };
    killed = shop.run(['review', 'accept', ...proposals.map(({ id }) => id), '--yes'], { env }).signal === 'SIGKILL';

    const waiting = await shop.bodies();
    const notes = (await shop.notes()).map(({ body }) => body);
    for (const { body } of proposals)
      expect([notes.includes(body), index(shop).includes(body)], `write ${point}`).toEqual(
        Array(2).fill(!waiting.includes(body)),
      );
    outcomes.add(waiting.length);
    if (waiting.length) await shop.decide('accept');
    expect((await shop.notes()).map(({ body }) => body)).toEqual(['Always sign commits.', 'Use npm, not pnpm.']);
    expect(shop.stored()).toMatch(/---\n\nUse pnpm, not npm\./);
    expect(readdirSync(shop.data, { recursive: true }).filter((name) => /\.tmp$|journal/.test(name))).toEqual([]);
  }
  expect([...outcomes]).toEqual([2, 1, 0]);
});

test('five accepts at once all land, and of two for one proposal only one does', async () => {
  const shop = memoryShop();
  for (let count = 0; count < 5; count++) await shop.ok(['memory', 'propose', `Keep module m${count} small.`]);
  const ids = (await shop.queue()).map(({ id }) => id);
  const results = await Promise.all([...ids, ids[0]].map((id) => shop.start(['review', 'accept', id, '--yes'])));
  expect(results.filter(({ ok }) => !ok)).toMatchObject([{ error: 'already_decided' }]);
  expect([(await shop.notes()).length, index(shop).match(/^- /gm).length, await shop.queue()]).toEqual([5, 5, []]);
});
