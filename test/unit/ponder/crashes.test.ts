import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { add, change, finding, jsonLines, seeded, unitEdit } from '../../support/ponder.ts';
import { ROOT } from '../../support/sandbox.ts';

const KILLER = `--import=${pathToFileURL(join(ROOT, 'test/support/kill-at.mjs'))}`;
const DELTAS = [
  add(finding('a', { title: 'Added once' })),
  change('f-0001', { score: 1 }),
  unitEdit('u.b', { label: 'Bee' }),
];

/** The write points to try, from 1: a seeded two for each outcome, or all of them with REINS_TEST_ALL_KILLS=1. */
function pointsToTry(outcomes) {
  const points = outcomes.map((_, index) => index + 1);
  if (process.env.REINS_TEST_ALL_KILLS === '1') return points;
  return [...new Set(outcomes)].flatMap((outcome) => {
    const alike = points.filter((point) => outcomes[point - 1] === outcome);
    return fc.sample(fc.shuffledSubarray(alike, { minLength: 2, maxLength: 2 }), { seed: 1, numRuns: 1 })[0];
  });
}

/** Kills the command, each time from the same files. `outcomes` has what `check` must return for each write point. */
async function expectOutcomesOfKills(shop, args, outcomes, check) {
  const before = shop.snapshot();
  function runKilledAt(point) {
    rmSync(shop.folder, { recursive: true });
    for (const [name, content] of Object.entries(before)) shop.overwrite(name, content);
    return shop.run(['ponder', ...args], { env: { NODE_OPTIONS: KILLER, KILL_AT: `${point}` } });
  }
  for (const point of pointsToTry(outcomes)) {
    expect(runKilledAt(point).signal, `point ${point}`).toBe('SIGKILL');
    expect(await check(), `point ${point}`).toBe(outcomes[point - 1]);
    await shop.must('verify');
    expect(Object.keys(shop.snapshot()).filter((name) => name.endsWith('.tmp'))).toEqual([]);
  }
  expect(runKilledAt(outcomes.length + 1).status, 'there is no further point').toBe(0);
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
  // The ledger has three points, and each of the four files after it has four.
  const outcomes = [...Array(2).fill('out'), ...Array(17).fill('in')];
  await expectOutcomesOfKills(shop, ['delta', '--file', 'deltas.jsonl'], outcomes, async () => {
    const seen = (await shop.must('status')).findings.total === 4 ? 'in' : 'out';
    expect(await retryAndRepair(shop, () => shop.ask('delta --file deltas.jsonl'))).toBe(seen);
    await expectBatchOnce(shop);
    return seen;
  });
});

test.each([
  ['continue', { status: 'open', pass: 2, phase: 'predict' }],
  ['stop', { status: 'stopped', pass: 1, phase: 'done' }],
])('decide %s killed at any write point is recorded once', async (decision, after) => {
  const shop = await seeded();
  await shop.revise();
  const why = 'The reason for this decision.';
  const outcomes = [...Array(3).fill('out'), ...Array(5).fill('in')];
  await expectOutcomesOfKills(shop, ['decide', decision, '--why', why], outcomes, async () => {
    const outcome = await retryAndRepair(shop, () => shop.decide(decision, why));
    expect(await shop.must('status')).toMatchObject({ ...after, history: [{ pass: 1, decision }] });
    expect(shop.stored('passes/01/verdict.json')).toMatchObject({ decision, why, rule: 2 });
    return outcome;
  });
});

test('a repair that is killed at any write point can be run again', async () => {
  const shop = await seeded();
  const before = shop.snapshot();
  await shop.feed('delta', DELTAS);
  for (const [name, content] of Object.entries(before)) if (name !== 'ledger.jsonl') shop.overwrite(name, content);
  await expectOutcomesOfKills(shop, ['verify', '--repair'], Array(16).fill('in'), async () => {
    await shop.must('verify --repair');
    await expectBatchOnce(shop);
    return 'in';
  });
});

test('of four racing deltas exactly one applies', async () => {
  const shop = await seeded();
  const racers = Array.from({ length: 4 }, (_, index) => {
    const batch = ['a', 'b'].map((name) => add(finding(name, { title: `Racer ${index}` })));
    return shop.start(['ponder', 'delta', '--file', shop.put(`deltas-${index}.jsonl`, jsonLines(batch))]);
  });
  const results = await Promise.all(racers);
  const winner = results.findIndex(({ ok }) => ok);
  expect(results.filter(({ ok }) => !ok)).toMatchObject(Array(3).fill({ status: 2, error: 'out_of_order' }));
  const added = shop.stored('findings.json').findings.slice(3);
  expect(added.map(({ title }) => title)).toEqual(Array(2).fill(`Racer ${winner}`));
  await shop.must('verify');
});
