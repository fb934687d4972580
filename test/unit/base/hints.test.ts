import { expect, test } from 'vitest';
import { Hints } from '../../../src/base/hints.ts';

test('hints find the groups whose words a text holds, letter for letter', () => {
  const hints = new Hints();
  const [plain, marks] = [hints.add(['pass', '통과']), hints.add(['a.b', '(x'])];
  expect(['It 통과', 'f(x) passed', 'a-b PASS'].map((text) => hints.in(text))).toEqual([plain, plain | marks, 0]);
});
