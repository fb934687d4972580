import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Hints } from '../../../src/base/hints.ts';
import { WINDOW_CHARACTERS } from '../../../src/base/wasm.ts';

const text = (length) => fc.string({ unit: fc.constantFrom('a', 'b', 'c', '\0', '통'), size: 'max', ...length });

test.each([
  ['with', globalThis.WebAssembly],
  ['without', undefined],
])('hints find exactly the words that a text holds, %s WebAssembly', (_, engine) => {
  vi.stubGlobal('WebAssembly', engine);
  onTestFinished(() => vi.unstubAllGlobals());
  const groups = fc.array(fc.array(text({ minLength: 1, maxLength: 6 }), { maxLength: 3 }), { maxLength: 5 });
  fc.assert(
    fc.property(groups, fc.array(text({ maxLength: 150 }), { minLength: 10 }), (lists, texts) => {
      const hints = new Hints();
      const bits = lists.map((words) => hints.add(words));
      for (const searched of texts) {
        const expected = lists.map((words) => words.some((word) => searched.includes(word)));
        expect(bits.map((bit) => (hints.in(searched) & bit) !== 0)).toEqual(expected);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a word is found wherever it lies: across the parts of a scan, and across the pieces of a long text', () => {
  const hints = new Hints();
  const bit = hints.add(['needle😀']);
  const finds = (before, after) => hints.in(`${'통'.repeat(before)}needle😀${'.'.repeat(after)}`) === bit;
  const places = Array.from({ length: 300 }, (_, index) => index);
  expect(places.filter((at) => !finds(0, at) || !finds(at % 30, at) || !finds(at, 0))).toEqual([]);
  expect(places.filter((at) => !finds(WINDOW_CHARACTERS - at, 500))).toEqual([]);
  expect(hints.in('needle'.repeat(WINDOW_CHARACTERS))).toBe(0);
});
