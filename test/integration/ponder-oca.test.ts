import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { change, finding, ponderBox, unit, voices } from '../support/ponder.ts';
import { startPostgres } from './support/postgres.ts';

const HOSTILE = `billing'); DROP TABLE hypotheses; -- "$1" \\ 数`;

let server: Awaited<ReturnType<typeof startPostgres>>;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server?.stop());

/** `oca` runs a command against the database, and fails the test on any error. The rest has the bridge off. */
function withOca(database = server.database()) {
  const shop = ponderBox();
  const attempt = (args, PONDER_OCA = 'on') =>
    shop.ask(args, {
      env: { PONDER_OCA, PONDER_OCA_DSN: database.dsn },
    });
  async function oca(args, mode) {
    const result = await attempt(args, mode);
    expect(result.detail).toBeUndefined();
    return result;
  }
  async function judged(deltas, options) {
    await shop.nextPass(options);
    await shop.feed('delta', deltas);
    return oca('judge');
  }
  return { ...shop, database, attempt, oca, judged };
}

async function owingJudgement(options) {
  const shop = withOca();
  await shop.oca('oca-init');
  await shop.seed(options);
  await shop.feed('delta', []);
  return shop;
}

test('oca-init creates the missing tables, and doctor says when it is needed', async () => {
  const { oca, database } = withOca();
  expect((await oca('doctor', 'auto')).oca).toMatchObject({
    reachable: false,
    problem: expect.stringContaining('oca-init'),
  });
  expect((await oca('oca-init')).created).toEqual([
    'episodic_memory',
    'hypotheses',
    'deliberations',
    'metacognitive_observations',
  ]);
  database.execute("DROP TABLE hypotheses; INSERT INTO deliberations (decision) VALUES ('kept')");
  expect((await oca('oca-init')).created).toEqual(['hypotheses']);
  expect(database.rows('deliberations')).toHaveLength(1);
  expect(await oca('doctor')).toMatchObject({ oca: { reachable: true, dsn: database.dsn }, problems: [] });

  const other = withOca();
  other.database.execute((await other.oca('oca-init --dry-run')).sql);
  // Once through the built program, whose bundle holds the driver.
  const env = { PONDER_OCA: 'on', PONDER_OCA_DSN: other.database.dsn };
  expect(other.json(['ponder', 'oca-init'], { env })).toMatchObject({ status: 0, created: [] });
});

test('a whole audit is remembered through bound parameters, and recalled in another project', async () => {
  const shop = withOca();
  const { oca, database } = shop;
  await oca('oca-init');
  await oca(['start', HOSTILE, '--lens', 'code', '--slug', 'audit']);
  await shop.must('predict --churn 0.9 --claim Seeding.');
  await shop.feed('units', [unit('a')]);
  await shop.feed(
    'grade',
    Array.from({ length: 20 }, () => finding('a')),
  );
  await shop.feed('deliberate', [{ ...voices(), skeptic: { argument: `${HOSTILE}\0\ud800`, confidence: 0.85 } }]);
  await shop.feed('delta', []);
  await oca('judge');
  const regrade = (count, confidence) =>
    Array.from({ length: count }, (_, index) => change(`f-000${index + 1}`, { confidence }));
  await shop.judged(regrade(8, 0.9), { churn: 0.5 });
  await shop.judged(regrade(5, 0.95), { churn: 0.25 });
  await shop.judged([], { churn: 1 });
  await shop.judged([], { churn: 0 });
  await oca(['decide', 'stop', '--why', 'Two quiet passes.']);
  for (const _ of ['once', 'again']) await oca('apply');

  const episodes = database.rows('episodic_memory');
  expect(episodes.map(({ event_type }) => event_type.replace('ponder_', ''))).toEqual([
    'start',
    ...Array(5).fill('pass'),
    'converged',
    'applied',
  ]);
  expect(episodes[2]).toMatchObject({
    prediction: 'churn 0.5: More.',
    actual_outcome: 'churn 0.4',
    surprise_magnitude: 0.1,
  });
  expect(database.rows('hypotheses')).toMatchObject([
    {
      domain: 'ponder:audit',
      status: 'confirmed',
      confidence: 0.65,
      source_data: { predictedChurn: 0.24 },
      surprise_magnitude: 0.01,
    },
    { status: 'refuted', confidence: 0.75, source_data: { predictedChurn: 0.15 }, tested_at: expect.any(String) },
    { status: 'confirmed', confidence: 0.05 },
    { status: 'expired', tested_at: null },
  ]);
  const [first, second] = database.rows('deliberations');
  expect(first).toMatchObject({
    skeptic_argument: expect.stringContaining(HOSTILE),
    skeptic_confidence: 0.85,
    resolution_method: 'ponder-pass',
  });
  expect(second).toMatchObject({
    decision: `ponder audit pass 2: revise the finding set for "${HOSTILE}"`,
    resolution: '8 deltas: 8 change',
  });
  expect(database.rows('metacognitive_observations')).toEqual([]);
  const mentions = server
    .log()
    .split('\n')
    .filter((line) => line.includes('DROP TABLE hypotheses; --'));
  expect(new Set(mentions.map((line) => line.includes('DETAIL:')))).toEqual(new Set([true]));

  database.execute(`INSERT INTO episodic_memory (event_type, content, "timestamp") VALUES
    ('ponder_stopped', 'Pondered billing long ago', '2020-01-01'), ('dream', 'billing', now())`);
  const elsewhere = withOca(database);
  expect((await elsewhere.oca('start billing --lens ui')).prior).toMatchObject([
    {
      source: 'oca',
      slug: 'audit',
      subject: HOSTILE,
      status: 'applied',
      summary: expect.stringContaining('Two quiet passes.'),
    },
    { slug: null, summary: 'Pondered billing long ago' },
  ]);
  for (const subject of ['findings', 'the'])
    expect((await elsewhere.oca(`start ${subject} --lens ui`)).prior).toEqual([]);
});

test('thrash raises an observation, which tips a later pass to escalate until that is decided', async () => {
  const shop = await owingJudgement({ flags: '--max-passes 9' });
  await shop.oca('judge');
  await shop.judged([change('f-0001', { score: 3 })]);
  expect((await shop.judged([change('f-0001', { score: 2 })])).reason).toBe('thrash');
  expect(await shop.judged([change('f-0002', { score: 3 })])).toMatchObject({
    verdict: 'escalate',
    reason: 'oca-observations',
    observations: [{ type: 'thrashing', severity: 0.8 }],
  });
  expect(await shop.oca('decide escalate --why Yes.')).toMatchObject({ override: false });
  await shop.must('predict --churn 0.3 --claim x');
  await shop.oca('deliberate --skip --why Hurried.');
  await shop.feed('delta', [change('f-0003', { severity: 'must', confidence: 0.2 })]);
  expect((await shop.oca('judge')).observations).toMatchObject([{ type: 'deliberation_skipped' }]);
  await shop.judged([]);
  await shop.judged([]);
  const types = shop.database.rows('metacognitive_observations').map((row) => row.observation_type);
  expect(new Set(types)).toEqual(new Set(['thrashing', 'deliberation_skipped', 'low_confidence', 'perseveration']));
});

test('an audit that gains no coverage is observed as stuck, and a pass judged twice is told once', async () => {
  const shop = await owingJudgement({ findings: [finding('a')] });
  await shop.oca('judge');
  await shop.judged([]);
  rmSync(join(shop.folder, 'passes/02/metrics.json'));
  await shop.oca('judge');
  expect(shop.database.rows('metacognitive_observations')).toMatchObject([
    { observation_type: 'stuck', evidence: { pass: 2 } },
  ]);
  await shop.oca('abort --why Stuck.');
  expect(shop.database.rows('episodic_memory').map((row) => row.event_type)).toEqual([
    'ponder_pass',
    'ponder_pass',
    'ponder_stopped',
  ]);
});

test("a server's own tables may have other types and more columns", async () => {
  const shop = await owingJudgement({ findings: [finding('a', { severity: 'must', confidence: 0.1 })] });
  shop.database.execute(`
    ALTER TABLE metacognitive_observations ALTER evidence TYPE text, ALTER severity TYPE numeric, ADD extra int;
    ALTER TABLE episodic_memory ALTER "timestamp" TYPE timestamp, ALTER importance_score TYPE real`);
  await shop.oca('judge');
  expect((await shop.judged([])).observations).toMatchObject([{ severity: 0.5 }]);
});

test('a server that is slow to write is given up on, and keeps nothing of the pass', async () => {
  const shop = await owingJudgement();
  const release = await shop.database.lock('deliberations');
  expect((await shop.oca('judge', 'auto')).next.phase).toBe('decide');
  await release();
  expect(shop.read('oca.log')).toMatch(/pass at .*(?:no answer|timeout)/);
  expect(shop.database.rows('episodic_memory')).toEqual([]);
});

test('with on, a write that fails is an error that says the pass was recorded', async () => {
  const shop = await owingJudgement();
  shop.database.execute('ALTER TABLE deliberations DROP resolution');
  expect(await shop.attempt('judge')).toMatchObject({
    exit: 1,
    error: 'oca_failed',
    detail: expect.stringMatching(/"resolution".*has recorded this step/),
    next: { phase: 'decide' },
  });
});

test('audits of two projects with one slug are kept apart', async () => {
  const one = await owingJudgement();
  await one.oca('judge');
  await one.judged([change('f-0001', { score: 3 })]);
  await one.judged([change('f-0001', { score: 2 })]);
  const before = ['hypotheses', 'metacognitive_observations'].map((table) => [table, one.database.rows(table)]);

  const other = withOca(one.database);
  await other.seed();
  await other.feed('delta', []);
  expect((await other.oca('judge')).observations).toEqual([]);
  await other.oca(['decide', 'escalate', '--why', 'A reason that is long enough.']);
  await other.oca('abort --why Enough.');
  for (const [table, rows] of before) expect(one.database.rows(table)).toEqual(rows);
  expect((await other.oca('start modules --lens code')).prior).toMatchObject([
    { source: 'local', slug: 'audit' },
    { source: 'oca', slug: 'audit' },
  ]);
});
