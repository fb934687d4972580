import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PlainParser } from '../../../src/clients/jsonl/plain.ts';
import { Pruner } from '../../../src/clients/jsonl/pruner.ts';

const pruner = new Pruner(4 * 1024 * 1024);
const RUNS = { seed: 1, numRuns: 500 };

/** Each record as `pick` sees it, and the line number in place of what is malformed. */
function read(content, shape, pick = (record, _deferred) => record, parser = pruner) {
  const results = [];
  parser.records(Buffer.concat([Buffer.from(content), Buffer.from('\n')]).copy(parser.input), 1, shape, {
    record: (record, _, deferred) => results.push(pick(record, deferred)),
    malformed: (line) => results.push(line),
  });
  return results;
}

const LONG_KEY = 'a_key_that_is_longer_than_one_vector';
const INNER = { b: true, [LONG_KEY]: true };
const SHAPE = { a: true, b: INNER, c: 'defer' };
const OTHER = { d: true };

function pruned(value, shape) {
  if (Array.isArray(value)) return value.map((item) => pruned(item, shape));
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.keys(shape).map((key) => [key, value[key]]));
}

const text = fc.oneof(
  fc.string({ unit: fc.constantFrom('\\', '"', 'x', '\n', '{', ']', 'é', '한', '🙂'), size: 'medium' }),
  fc.string({ unit: 'binary' }),
);
const key = fc.constantFrom('a', 'b', 'c', 'd', 'ab', LONG_KEY, `${LONG_KEY.slice(0, -1)}x`, 'k'.repeat(70));
const { record: anyRecord } = fc.letrec((tie) => ({
  record: fc.dictionary(key, tie('value'), { maxKeys: 5, noNullPrototype: true }),
  value: fc.oneof({ maxDepth: 3 }, text, fc.integer(), fc.boolean(), fc.constant(null), tie('record'), tie('list')),
  list: fc.array(tie('value'), { maxLength: 3 }),
}));

test('gives what JSON.parse gives for the wanted keys, in any order and spacing', () => {
  fc.assert(
    fc.property(fc.array(anyRecord), fc.boolean(), (records, spaced) => {
      const lines = records.map((record) => JSON.stringify(record, null, spaced ? 1 : 0).replaceAll('\n', ' '));
      const pick = ({ a, b, c }, deferred) => ({ a, b, d: deferred.more(OTHER).d, c: deferred.value(c) });
      expect(read(lines.join('\r\n'), SHAPE, pick)).toEqual(
        records.map(({ a, b, c, d }) => ({ a, b: pruned(b, INNER), c, d })),
      );
    }),
    RUNS,
  );
});

test('a line cut anywhere is malformed, and costs no other line', () => {
  fc.assert(
    fc.property(anyRecord, fc.nat(), (record, cut) => {
      const line = Buffer.from(JSON.stringify(record));
      const torn = line.subarray(0, 1 + (cut % (line.length - 1)));
      const content = Buffer.concat([Buffer.from('{"a":"before"}\n'), torn, Buffer.from('\n{"a":"after"}')]);
      expect(read(content, SHAPE, ({ a }) => a)).toEqual(['before', 2, 'after']);
    }),
    RUNS,
  );
});

test('a wanted value that is not JSON spoils its record alone, and invalid UTF-8 is replaced', () => {
  const content = Buffer.from('{"a":tru}\n{"a":"\\q"}\n{"a":"\xff!"}', 'latin1');
  expect(read(content, SHAPE, ({ a }) => a)).toEqual([1, 2, '\ufffd!']);
});

test('the densest and the deepest records fit', () => {
  const [dense] = read(`{"b":[${'0,'.repeat(2_000_000)}0]}`, SHAPE, ({ b }, deferred) => [
    b.length,
    deferred.more(SHAPE).b.length,
  ]);
  expect(dense).toEqual([2_000_001, 2_000_001]);
  expect(read(`{"b":${'['.repeat(100_000)}${']'.repeat(100_000)},"a":"end"}`, SHAPE, ({ a }) => a)).toEqual(['end']);
});

test('a time of the usual form is a number, and any other is left as it is', () => {
  const shape = { at: 'time' };
  const dates = fc.date({ min: new Date(0), max: new Date('9999-01-01'), noInvalidDate: true });
  fc.assert(
    fc.property(dates, (at) => read(JSON.stringify({ at }), shape)[0].at === at.getTime()),
    RUNS,
  );
  for (const at of ['2026-01-01T00:00:00Z', '2026-13-01T00:00:00.000Z', '2026-01-01T00:00:00.00xZ', 1234])
    expect(read(JSON.stringify({ at }), shape)).toEqual([{ at }]);
});

test('ids that differ little have different hashes, and an id has the same one anywhere', () => {
  const ids = Array.from({ length: 50_000 }, (_, index) => `toolu_${index}`);
  const shape = { id: 'hash' };
  const hashes = read(ids.map((id) => JSON.stringify({ id })).join('\n'), shape, ({ id }) => id);
  expect(new Set(hashes).size).toBe(ids.length);
  expect(new Set(hashes.map((hash) => hash % 2 ** 30)).size).toBeGreaterThan(ids.length - 10);
  expect(read('{"x":1,"id":"toolu_7","y":2}', shape)).toEqual([{ id: hashes[7] }]);
});

test('without WebAssembly the records are the same, down to their hashes', () => {
  const plain = new PlainParser(1024 * 1024);
  const shape = { ...SHAPE, a: 'hash', ab: 'if-set', at: 'time' };
  const pick = (record, deferred) => ({ ...record, c: deferred.value(record.c), more: deferred.more(OTHER) });
  const odd = '\ufeff{"at":"2026-01-02T03:04:05.678Z"}\r\n\n{"a":"torn\0\0{"a":"next"}\n[1]\n';
  fc.assert(
    fc.property(fc.array(anyRecord), (records) => {
      const content = odd + records.map((record) => JSON.stringify(record)).join('\n');
      expect(read(content, shape, pick, plain)).toEqual(read(content, shape, pick));
    }),
    { ...RUNS, numRuns: 100 },
  );
});
