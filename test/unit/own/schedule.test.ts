import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pickConcepts, standingOf } from '../../../src/own/schedule.ts';
import { parseTimestamp, timestampOf } from '../../../src/own/timestamps.ts';
import { anyEvent, DAY, event, NOW, SEEDED } from './support.ts';

const standing = (events) => standingOf(events, NOW);
const after = (outcomes) => standing(outcomes.split(' ').map((outcome, index) => event(outcome, 100 - index)));

const picks = (entries) => pickConcepts(entries, NOW);

const histories = fc.array(anyEvent, { maxLength: 9 });
const ledgers = fc.uniqueArray(fc.tuple(fc.stringMatching(/^[a-e]{1,2}$/), histories), {
  selector: ([key]) => key,
  maxLength: 14,
  size: 'max',
});

test.each([
  ['fail', 1],
  ['pass', 2],
  ['pass pass pass', 8],
  ['pass pass pass fail', 4],
  ['fail fail pass', 2],
  ['pass pass pass changed', 1],
  ['pass authored', 2],
  ['pass pass pass pass pass pass', 60],
  ['pass pass pass pass pass pass pass fail', 60],
  ['pass pass pass pass pass pass fail', 32],
])('after "%s" the interval is %d days', (outcomes, days) => {
  expect(after(outcomes).intervalDays).toBe(days);
});

test('an authored event is a time of probing and never a pass', () => {
  expect(standing([event('authored', 9), event('authored', 3)])).toMatchObject({
    priority: 3,
    owned: false,
    reviewable: false,
  });
  expect(standing([event('pass', 9), event('authored', 3)])).toMatchObject({ priority: 1.5, reviewable: true });
});

test('owned takes passes in two debriefs, and no later result undoes it', () => {
  expect(standing([event('pass', 2), event('pass', 2)]).owned).toBe(false);
  expect(after('pass fail pass changed fail').owned).toBe(true);
});

test('each slot takes what priority alone would leave', () => {
  const entries = Object.entries({
    fresh: [],
    stale: [event('fail', 50)],
    'stale-too': [event('fail', 40)],
    'stale-three': [event('fail', 30)],
    'one-pass': [event('pass', 2)],
    'pass-then-fail': [event('pass', 20), event('fail', 19)],
    ancient: [300, 290, 280, 270, 260, 250].map((days) => event('pass', days)),
  });
  expect(picks(entries)).toEqual(['ancient', 'fresh', 'one-pass', 'stale']);
});

test('with nothing to review and no events, the first four keys are taken', () => {
  expect(picks([...'fedcba'].map((key) => [key, []]))).toEqual([...'abcd']);
});

test('a pass never shortens the interval, a fail at most halves it, and "changed" resets it', () => {
  fc.assert(
    fc.property(histories, (events) => {
      const [before, pass, fail, changed, authored] = [null, 'pass', 'fail', 'changed', 'authored'].map(
        (outcome) => standing(outcome ? [...events, event(outcome, 0)] : events).intervalDays,
      );
      expect(pass).toBe(Math.min(2 * before, 60));
      expect(fail).toBeLessThanOrEqual(before);
      expect(fail).toBeGreaterThanOrEqual(Math.max(1, before / 2));
      expect([changed, authored]).toEqual([1, before]);
    }),
    SEEDED,
  );
});

/** The rule as it is documented, sharing no code with the scheduler. */
function byTheRule(entries) {
  const rows = entries.map(([key, unsorted]) => {
    const events = unsorted.toSorted((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp));
    const steps = { pass: (k) => k + 1, fail: (k) => Math.max(0, k - 1), changed: () => 0, authored: (k) => k };
    const k = events.reduce((level, { outcome }) => steps[outcome](level), 0);
    const age = events.length ? (NOW - Date.parse(events.at(-1).timestamp)) / DAY : null;
    const passes = new Set(events.filter(({ outcome }) => outcome === 'pass').map(({ debriefId }) => debriefId));
    const review = passes.size === 1 && events.findLast(({ outcome }) => outcome !== 'authored').outcome === 'pass';
    return { key, age, review, priority: age === null ? 1e9 : age / Math.min(2 ** k, 60) };
  });
  const chosen = [];
  const first = (eligible, field) =>
    rows
      .filter((row) => eligible(row) && !chosen.includes(row))
      .sort((a, b) => b[field] - a[field] || (a.key < b.key ? -1 : 1))[0];
  const any = () => true;
  for (const slot of [
    [any, 'priority'],
    [any, 'priority'],
    [(row) => row.review, 'priority'],
    [(row) => row.age !== null, 'age'],
  ])
    chosen.push(first(...slot) ?? first(any, 'priority'));
  return chosen.flatMap((row) => row?.key ?? []).sort();
}

test('the picks are those of the rule: four, none twice, whatever the order of the ledger', () => {
  fc.assert(
    fc.property(ledgers, (entries) => {
      const picked = picks(entries);
      expect(picked).toEqual(byTheRule(entries));
      expect(new Set(picked).size).toBe(Math.min(4, entries.length));
      expect(picks(entries.toReversed())).toEqual(picked);
    }),
    SEEDED,
  );
});

test('under endless new work, every old concept is still asked about', () => {
  fc.assert(
    fc.property(ledgers, (entries) => {
      const old = entries.filter(([, events]) => events.length);
      const ledger = new Map(old.map(([key, events]) => [key, [...events]]));
      const unasked = new Set(ledger.keys());
      for (let day = 1; day <= old.length; day++) {
        for (const index of [1, 2, 3, 4]) ledger.set(`new-${day}-${index}`, []);
        for (const key of pickConcepts(ledger, NOW + day * DAY)) {
          ledger.get(key).push(event('pass', -day));
          unasked.delete(key);
        }
      }
      expect([...unasked]).toEqual([]);
    }),
    { ...SEEDED, numRuns: 50 },
  );
});

test.each([
  ['2026-03-01T10:30:00Z', '10:30:00.000'],
  ['2026-03-01T10:30:00.123456789Z', '10:30:00.123'],
  ['2026-03-01T12:30:00+02:00', '10:30:00.000'],
  ['2026-02-28T23:00:00-1130', '10:30:00.000'],
  ['2026-03-01T19:30:00,5+09', '10:30:00.500'],
  ['2026-03-01t10:30z', '10:30:00.000'],
  ['2026-03-01 10:30:00', '10:30:00.000'],
  ['20260301T103000Z', '10:30:00.000'],
  ['2026-03-01T10.5Z', '10:30:00.000'],
  ['2026-03-01', '00:00:00.000'],
  ['2026-02-28T23:59:60Z', '00:00:00.000'],
  ['2026-060T10:30Z', '10:30:00.000'],
  ['2026-W09-7T10:30Z', '10:30:00.000'],
])('the timestamp %s is read', (text, time) => {
  expect(new Date(parseTimestamp(text)).toISOString()).toBe(`2026-03-01T${time}Z`);
});

test.each([
  '',
  'yesterday',
  '03/01/2026',
  '2026-13-01',
  '2026-03-01T25:00:00Z',
  '1772361000',
  '2026-999',
  '2026-W60-1',
])('"%s" is not a timestamp', (text) => {
  expect(parseTimestamp(text)).toBeNaN();
});

test('a timestamp that reins writes is read back to the second', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 2 ** 32 }), (seconds) => {
      expect(parseTimestamp(timestampOf(seconds * 1000 + 999))).toBe(seconds * 1000);
    }),
    SEEDED,
  );
});
