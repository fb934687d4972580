import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseConfig } from '../../../../src/config/config.ts';
import { holds, pinnedLimit, standardsOf } from '../../../../src/tasks/gate/standards/definition.ts';
import { withLimits } from '../../../../src/tasks/gate/standards/limit-edit.ts';
import { metricsIn, readingOf } from '../../../../src/tasks/gate/standards/readings.ts';

const read = (output, per = null) => readingOf({ metric: 'size', per }, metricsIn(Buffer.from(output)));

test.each([
  ['REINS_METRIC size 1\nREINS_METRIC size 2.5\nREINS_METRIC sizes 3', [2.5]],
  ['REINS_METRIC   size \t 1e3 \r\n', [1000]],
  ['50%\r\x1b[32mREINS_METRIC size 0\x1b[0m\n', [0]],
  ['# web:build: REINS_METRIC size 7\n', [7]],
  ['$ echo REINS_METRIC size 7\n', 'printed no line "REINS_METRIC size NUMBER"'],
  ['NOT_REINS_METRIC size 7\nREINS_METRIC Size 7', 'printed no line "REINS_METRIC size NUMBER" (only Size)'],
  ...['-1', 'NaN', 'Infinity', '1e999', '0x10', '85%', '1,5', '1 200', ''].map((value) => [
    `REINS_METRIC size 1\nREINS_METRIC size ${value}\n`,
    `printed "${value}" for size, which must be a plain number, 0 or more`,
  ]),
])('the output %j reads as %j', (output, expected) => expect(read(output)).toEqual(expected));

test('a metric is not divided by nothing', () => {
  expect(read('REINS_METRIC size 1\nREINS_METRIC all 4', 'all')).toEqual([1, 4]);
  expect(read('REINS_METRIC size 1\nREINS_METRIC all 0', 'all')).toMatch(/printed 0 for all/);
});

test('a pinned limit is tighter, and the reading still holds against it', () => {
  const amount = fc.double({ min: 0, max: 1e12, noNaN: true });
  fc.assert(
    fc.property(fc.constantFrom('up', 'down'), amount, amount, amount, (direction, limit, margin, value) => {
      const pinned = pinnedLimit({ direction, limit, margin }, value);
      if (pinned === null) return true;
      return pinned >= 0 && holds({ direction, limit: pinned }, value) && !holds({ direction, limit: pinned }, limit);
    }),
    { seed: 9 },
  );
  expect(pinnedLimit({ direction: 'down', limit: 1, margin: 0.2 }, 0.1)).toBe(0.3);
  expect(pinnedLimit({ direction: 'up', limit: 80, margin: 1 }, 80.5)).toBeNull();
});

const BODY = 'run = "echo limit = 5", direction = "down"';

test.each([
  [
    'a table',
    (n) =>
      `# limit = 5 é\r\n[standards.a]\r\nlimit = 5\r\n[standards."크기"]\r\n${BODY.replace(', ', '\r\n')}\r\n"limit"=${n}\t# 5`,
  ],
  ['an inline table', (n) => `[standards]\n"크기" = { ${BODY}, limit = ${n} }\n`],
  ['dotted keys', (n) => `standards.a.limit = 5\nstandards."크기".limit = ${n}\n`],
])('only the number changes in %s, however the file is saved', async (_, text) => {
  const savers = [
    (content) => Buffer.from(content),
    (content) => Buffer.from(`\ufeff${content}`),
    (content) => Buffer.from(`\ufeff${content}`, 'utf16le'),
    (content) => Buffer.concat([Buffer.from('# \xe9\n', 'latin1'), Buffer.from(content)]),
  ];
  for (const save of savers)
    for (const [before, to, after] of [
      ['5', 4.5, '4.5'],
      ['+1_000.0', 1e-7, '1e-7'],
      ['0x10', 1e18, '1e+18'],
    ])
      expect(await withLimits(save(text(before)), [{ name: '크기', to }])).toEqual(save(text(after)));
});

test.each([
  ['run = "x"\nlimit = 1', 'standards.a must be a table with "run", "direction" and "limit"'],
  ['run = "x"\nlimit = 1\ndirection = "min"', 'standards.a.direction must be "up"'],
  ...['-1', 'inf', 'nan', '"5"'].map((n) => [`run = "x"\nlimit = ${n}\ndirection = "up"`, 'limit must be a number']),
  ['limit = 1\ndirection = "up"', 'either "run" or "producer"'],
  ['run = []\nlimit = 1\ndirection = "up"', 'either "run" or "producer"'],
  ['run = "x"\nproducer = "test"\nlimit = 1\ndirection = "up"', 'either "run" or "producer"'],
  ['producer = "tests"\nlimit = 1\ndirection = "up"', 'not a job. Did you mean test?'],
  ['run = "x"\nlimit = 1\ndirection = "up"\nper = { lines = "a", files = "a" }', 'per must be the name of a metric'],
  ['run = "x"\nlimit = 1\ndirection = "up"\nper = { pages = "a" }', 'per must be the name of a metric'],
])('the standard %j is refused', async (table, message) => {
  const parsing = parseConfig(`[jobs]\ntest = "t"\n[standards.a]\n${table}`, 'reins.toml');
  await expect(parsing.then(({ config }) => standardsOf(config))).rejects.toThrow(message);
});
