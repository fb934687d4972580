import { expect, test } from 'vitest';
import { table, widthOf, wrap } from '../../../src/base/layout.ts';

test.each([
  ['café', 4],
  ['찐빠 1', 6],
])('%s takes %i columns, composed or not', (text, columns) => {
  expect([widthOf(text), widthOf(text.normalize('NFD'))]).toEqual([columns, columns]);
});

test('wrapping counts columns, and never breaks a word', () => {
  expect(wrap('가나 다라 ab /a/very/long/path c', 8)).toEqual(['가나', '다라 ab', '/a/very/long/path', 'c']);
});

test('columns line up under wide characters', () => {
  const rows = [
    ['증상', 'a'],
    ['x', 'b'],
  ];
  expect(table(rows)).toEqual(['증상  a', 'x     b']);
});
