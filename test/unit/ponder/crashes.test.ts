import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { add, change, finding, jsonLines, seeded, unitEdit } from '../../support/ponder.ts';
import { ROOT } from '../../support/sandbox.ts';

const KILLER = `--import=${pathToFileURL(join(ROOT, 'test/support/kill-at.mjs'))}`;
const DELTAS = [
  add(finding('a', { title: 'Added once' })),
  change('f-0001', { score: 1 }),
  unitEdit('u.b', { label: 'Bee' }),
];

/** Kills the command at each write point in turn, from the same files, and returns what `check` made of each. */
async function killEverywhere(shop, args, check) {
  const before = shop.snapshot();
  const outcomes = [];
  for (let point = 1; ; point++) {
    rmSync(shop.folder, { recursive: true });
    for (const [name, content] of Object.entries(before)) shop.overwrite(name, content);
    const { signal, status } = shop.run(['ponder', ...args], { env: { NODE_OPTIONS: KILLER, KILL_AT: `${point}` } });
    if (signal !== 'SIGKILL') {
      expect(status).toBe(0);
      return outcomes;
    }
    outcomes.push(await check());
    await shop.must('verify');
    expect(Object.keys(shop.snapshot()).filter((name) => name.endsWith('.tmp'))).toEqual([]);
  }
}

/** A blind retry, then repair, then one more retry. Returns whether the killed command had taken effect. */
async function retryAndRepair(shop, retry) {
  const first = await retry();
  await shop.must('verify --repair');
  const second = await retry();
  const exits = [first.exit, second.exit].sort();
  expect([
    [0, 2],
    [2, 2],
  ]).toContainEqual(exits);
  return exits[0] === 0 ? 'out' : 'in';
}

async function expectBatchOnce(shop) {
  const { findings } = shop.stored('findings.json');
  expect(findings.map(({ score, history }) => [score, history.length])).toEqual([
    [1, 2],
    [2, 1],
    [2, 1],
    [2, 1],
  ]);
  expect(shop.stored('units.json').units[1].label).toBe('Bee');
  expect(await shop.must('status')).toMatchObject({ phase: 'judge', findings: { total: 4 } });
}

test('delta killed at any write point is wholly in or wholly out, and a retry never applies it twice', async () => {
  const shop = await seeded();
  shop.put('deltas.jsonl', jsonLines(DELTAS));
  const outcomes = await killEverywhere(shop, ['delta', '--file', 'deltas.jsonl'], async () => {
    const seen = (await shop.must('status')).findings.total === 4 ? 'in' : 'out';
    expect(await retryAndRepair(shop, () => shop.ask('delta --file deltas.jsonl'))).toBe(seen);
    await expectBatchOnce(shop);
    return seen;
  });
  // The ledger has three points, and each of the four files after it has four.
  expect(outcomes).toEqual([...Array(2).fill('out'), ...Array(17).fill('in')]);
});

test.each([
  ['continue', { status: 'open', pass: 2, phase: 'predict' }],
  ['stop', { status: 'stopped', pass: 1, phase: 'done' }],
])('decide %s killed at any write point is recorded once', async (decision, after) => {
  const shop = await seeded();
  await shop.revise();
  const why = 'The reason for this decision.';
  const outcomes = await killEverywhere(shop, ['decide', decision, '--why', why], async () => {
    const outcome = await retryAndRepair(shop, () => shop.decide(decision, why));
    expect(await shop.must('status')).toMatchObject({ ...after, history: [{ pass: 1, decision }] });
    expect(shop.stored('passes/01/verdict.json')).toMatchObject({ decision, why, rule: 2 });
    return outcome;
  });
  expect(outcomes).toEqual([...Array(3).fill('out'), ...Array(5).fill('in')]);
});

test('a repair that is killed at any write point can be run again', async () => {
  const shop = await seeded();
  const before = shop.snapshot();
  await shop.feed('delta', DELTAS);
  for (const [name, content] of Object.entries(before)) if (name !== 'ledger.jsonl') shop.overwrite(name, content);
  const outcomes = await killEverywhere(shop, ['verify', '--repair'], async () => {
    await shop.must('verify --repair');
    await expectBatchOnce(shop);
  });
  expect(outcomes).toHaveLength(16);
});

test('of 20 racing deltas exactly one applies', async () => {
  const shop = await seeded();
  const racers = Array.from({ length: 20 }, (_, index) => {
    const batch = ['a', 'b'].map((name) => add(finding(name, { title: `Racer ${index}` })));
    return shop.start(['ponder', 'delta', '--file', shop.put(`deltas-${index}.jsonl`, jsonLines(batch))]);
  });
  const results = await Promise.all(racers);
  const winner = results.findIndex(({ ok }) => ok);
  expect(results.filter(({ ok }) => !ok)).toMatchObject(Array(19).fill({ status: 2, error: 'out_of_order' }));
  const added = shop.stored('findings.json').findings.slice(3);
  expect(added.map(({ title }) => title)).toEqual(Array(2).fill(`Racer ${winner}`));
  await shop.must('verify');
});
