import { expect, test, vi } from 'vitest';
import { trendOf } from '../../../src/inbox/trend.ts';

const at = (text) => new Date(text).getTime();
const count = (ended, times = {}, more = {}) => ({ client: 'claude', parent: null, ended: at(ended), times, ...more });

test('weeks start on Monday in local time, also where the clocks change', ({ onTestFinished }) => {
  vi.stubEnv('TZ', 'Europe/Berlin');
  onTestFinished(() => void vi.unstubAllEnvs());
  const times = { overclaim: [at('2026-03-29T23:30'), at('2026-03-30T00:30'), at('2026-03-31T10:00')] };
  const { weeks } = trendOf([count('2026-03-31T11:00', times)], [], at('2026-04-01T12:00'));
  expect(weeks).toHaveLength(8);
  for (const { start } of weeks) expect([new Date(start).getDay(), new Date(start).getHours()]).toEqual([1, 0]);
  expect(weeks.slice(-2)).toMatchObject([
    { sessions: {}, mistakes: [{ category: 'overclaim', client: 'claude', count: 1 }] },
    { sessions: { claude: 1 }, mistakes: [{ count: 2 }] },
  ]);
});

test("a subagent's mistakes count and its session does not, for at most half a year", () => {
  const secret = (day) => ({ secret: [at(day)] });
  const counts = [
    count('2025-01-01T12:00', secret('2025-01-01T12:00')),
    count('2026-01-07T12:00', secret('2026-01-07T12:00'), { parent: 'a', client: 'codex' }),
  ];
  const { weeks } = trendOf(counts, [], at('2026-04-01T12:00'));
  expect(weeks).toHaveLength(13);
  expect(weeks[0].sessions).toEqual({});
  expect(weeks.flatMap(({ mistakes }) => mistakes)).toEqual([{ category: 'secret', client: 'codex', count: 1 }]);
});

test('only notes and guards that stand accepted are marked', () => {
  const decided = (id, kind, status, action = 'create') => ({
    id,
    kind,
    status,
    action,
    body: id,
    decision: { at: '2026-03-20T10:00:00Z' },
  });
  const proposals = [
    decided('a', 'failure', 'accepted'),
    { ...decided('b', 'guard', 'accepted'), rule: { kind: 'protect-path', glob: 'db/' } },
    decided('c', 'guard', 'rejected'),
    decided('d', 'expiry', 'accepted', 'expire'),
  ];
  const { accepted } = trendOf([], proposals, at('2026-04-01T12:00'));
  expect(accepted.map(({ id, kind }) => `${id} ${kind}`)).toEqual(['a note', 'b guard']);
  expect(accepted.map(({ body }) => body)).toEqual(['a', 'protect db/']);
});

test('with no recent mistake the chart ends at the latest, and counts those before its start', () => {
  const counts = ['2024-01-03', '2025-01-01'].map((day) => count(`${day}T12:00`, { secret: [at(`${day}T12:00`)] }));
  const { weeks, current, earlier } = trendOf([...counts, count('2026-03-31T12:00')], [], at('2026-04-01T12:00'));
  expect([current, earlier]).toEqual([false, 1]);
  expect(weeks.at(-1)).toMatchObject({ sessions: { claude: 1 }, mistakes: [{ count: 1 }] });
});
