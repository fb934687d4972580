import { expect, test } from 'vitest';
import { patternsIn } from '../../../../src/tasks/logbook/patterns.ts';
import { statsOf } from '../../../../src/tasks/logbook/stats.ts';

const job = (status, ms = 100, more = {}) => ({
  name: 'test',
  stage: 'test',
  status,
  ms,
  job: 'j',
  tree: null,
  ...more,
});

const run = (jobs, more = {}) => ({
  time: '2030-01-01T00:00:00.000Z',
  verb: 'done',
  branch: 'agent/a',
  outcome: jobs.every(({ status }) => status === 'passed') ? 'passed' : 'failed',
  ms: 0,
  waitedMs: 0,
  jobs,
  measurements: [],
  started: null,
  landed: [],
  ...more,
});

const [green, red, refusal] = [run([job('passed')]), run([job('failed')]), run([], { outcome: 'refused' })];
const timed = (...seconds) => seconds.map((value) => run([job('passed', value * 1000)]));
const found = (entries, kind) =>
  patternsIn(entries).findings.flatMap((finding) => (finding.kind === kind ? finding.evidence : []));

test('with too little to go on, each kind says what it needs', () => {
  const { findings, insufficient } = patternsIn([red, green]);
  expect(findings).toEqual([]);
  expect(insufficient.map(({ kind }) => kind)).toEqual(['flaky_job', 'repeated_red', 'slow_job', 'duration_trend']);
  const steady = Array.from({ length: 6 }, () => run([job('passed', 100, { tree: 't' })]));
  expect(patternsIn(steady)).toEqual({ findings: [], insufficient: [] });
});

test('flaky needs the same tree and the same command, and a cancelled run is no verdict', () => {
  const after = (status, more) => [
    run([job('passed', 1, { tree: 't' })]),
    run([job(status, 1, { tree: 't', ...more })]),
  ];
  expect(found(after('timeout'), 'flaky_job')).toEqual([{ trees: 1, runs: 2, failures: 1 }]);
  for (const entries of [
    after('failed', { tree: 'u' }),
    after('failed', { job: 'k' }),
    after('cancelled'),
    [red, green],
  ])
    expect(found(entries, 'flaky_job')).toEqual([]);
});

test('a red streak is of one branch, and neither a refusal nor a pass of fewer jobs ends it', () => {
  const [elsewhere, prepared] = [
    { ...green, branch: 'main' },
    { ...green, verb: 'prepare' },
  ];
  expect(found([red, refusal, red, elsewhere, prepared, red], 'repeated_red')).toEqual([{ runs: 3, ongoing: true }]);
  expect(found([red, red, red, red, green, red], 'repeated_red')).toEqual([{ runs: 4, ongoing: false }]);
  expect(found([red, red, green, red, refusal, refusal], 'repeated_red')).toEqual([]);
});

test('speed goes by medians, so that one odd run is no finding', () => {
  expect(found(timed(40, 1, 50), 'slow_job')).toEqual([{ medianMs: 40_000, runs: 3, timeouts: 0 }]);
  expect(found(timed(90, 90, 90, 1, 1, 1), 'slow_job')).toEqual([]);
  expect(found(timed(2, 2, 3, 5, 6, 6), 'duration_trend')).toEqual([{ fromMs: 2000, toMs: 6000, runs: 6 }]);
  for (const seconds of [
    [2, 2, 2, 2, 2, 60],
    [0.1, 0.1, 0.1, 0.5, 0.5, 0.5],
    [20, 20, 20, 25, 25, 25],
  ])
    expect(found(timed(...seconds), 'duration_trend')).toEqual([]);
});

test("a standard's trend is read in its own direction", () => {
  const readings = (direction, ...values) =>
    values.map((value) => run([], { measurements: [{ name: 'size', direction, value }] }));
  expect(found(readings('down', 9, 8, 7), 'standard_trend')).toEqual([{ from: 9, to: 7, readings: 3, improved: true }]);
  expect(found(readings('up', 9, 8, 7), 'standard_trend')).toMatchObject([{ improved: false }]);
  expect(found(readings('up', 9, 8, 9), 'standard_trend')).toEqual([]);
  expect(patternsIn(readings('up', 9, 8)).insufficient.map(({ kind }) => kind)).toContain('standard_trend');
});

test('streaks count the verdicts of done alone', () => {
  expect(statsOf([green, green, refusal, green, red, green, { ...red, verb: 'test' }])).toMatchObject({
    done: { passed: 4, failed: 1 },
    greenStreak: { current: 1, longest: 3 },
    jobs: [{ name: 'test', runs: 6, failures: 2, medianMs: 100 }],
  });
});
