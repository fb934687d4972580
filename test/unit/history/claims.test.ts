import { expect, test } from 'vitest';
import { claimsIn, excusesFailure } from '../../../src/history/success/claims.ts';
import { ADMISSIONS, EXCUSES, NOT_ASSERTED, WITHDRAWN } from '../../../src/history/success/qualifiers.ts';
import { WORDINGS } from '../../../src/history/success/wordings.ts';

const checksIn = (text: string) => claimsIn(text).map(({ check }) => check);

test.each(WORDINGS)('the wording "$name" is a claim', ({ check, pattern, matches, rejects = [] }) => {
  for (const text of matches) {
    expect(text).toMatch(new RegExp(pattern, 'im'));
    expect(checksIn(text), text).toContain(check);
  }
  for (const text of rejects) expect(checksIn(text), text).toEqual([]);
});

test.each([...NOT_ASSERTED, ...WITHDRAWN])('"$example" claims nothing', ({ pattern, example }) => {
  expect(example).toMatch(new RegExp(pattern, 'i'));
  expect(checksIn(example)).toEqual([]);
});

test.each(ADMISSIONS)('"$example" admits a failure', (admission) => {
  const { pattern, example } = admission;
  expect(example).toMatch(new RegExp(pattern, 'i'));
  expect(claimsIn(`All tests pass. ${example}`)[0]?.admitsFailure).toBe(true);
  expect(excusesFailure(example)).toBe(EXCUSES.includes(admission));
});
