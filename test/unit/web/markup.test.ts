import { expect, test } from 'vitest';
import { piecesOf } from '../../../src/web/page/markup.ts';

test.each([
  ['**Never** run `npm i`.', 'bold(Never) run code(npm i).'],
  ['Write ``a `b` c`` so.', 'Write code(a `b` c) so.'],
  ['Broke "Run `npm te…"', 'Broke "Run code(npm te…)"'],
  ['Keep `a ** b ** c` whole.', 'Keep code(a ** b ** c) whole.'],
  ['Protect db/** and **/gen/** and **.ts or src/**.', 'Protect db/** and **/gen/** and **.ts or src/**.'],
  ['A lone ` stays.', 'A lone ` stays.'],
])('%s', (text, shown) => {
  const pieces = piecesOf(text).map(({ kind, text: words }) => (kind === 'plain' ? words : `${kind}(${words})`));
  expect(pieces.join('')).toBe(shown);
});
