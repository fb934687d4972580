import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { windowOf } from '../../../src/history/window.ts';
import { contradicts, nearClaim, sameClaim } from '../../../src/language/claims/compare.ts';
import { ROOT } from '../../support/sandbox.ts';

const PAIRS = readFileSync(join(ROOT, 'test/fixtures/paraphrases.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

test('no opposite or different sample pair is merged, or suppressed as the other', () => {
  const different = PAIRS.filter(({ same }) => !same);
  expect(different.length).toBeGreaterThan(10);
  expect(different.filter(({ a, b }) => nearClaim(a, b) || nearClaim(b, a))).toEqual([]);
});

test('no sample rewording is taken for a contradiction', () => {
  expect(PAIRS.filter(({ same, a, b }) => same && contradicts(a, b))).toEqual([]);
});

test.each([
  ['Use pnpm instead of npm.', 'Always use pnpm, never npm!'],
  ['Use pnpm, not npm.', "Don't use npm, use pnpm."],
  ['Use pnpm.', 'Use pnpm rather than yarn, because it is faster.'],
  ['Never force-push to main.', 'do not force push to the main branch'],
  ['Run the linter before every commit.', 'Before committing, always lint.'],
  ['Keep commit subjects under 60 characters.', 'commit subjects must be shorter than 60 chars'],
  ['커밋 메시지는 한국어로 작성해줘.', '항상 커밋 메시지를 한국어로 써 주세요.'],
])('%s = %s', (a, b) => expect([sameClaim(a, b), sameClaim(b, a), contradicts(a, b)]).toEqual([true, true, false]));

test.each([
  ['Use pnpm, not npm.', 'Use npm, not pnpm.'],
  ['Use pnpm instead of npm.', 'Use npm.'],
  ['Use pnpm.', 'Use yarn.'],
  ['Use pnpm instead of npm.', 'Use yarn instead of pnpm.'],
  ['Prefer composition over inheritance.', 'Prefer inheritance over composition.'],
  ['Always squash commits.', 'Never squash commits.'],
  ['Put tests in src.', 'Keep tests out of src.'],
  ['Convert callbacks to promises.', 'Convert promises to callbacks.'],
  ['Indent with 2 spaces.', 'Indent with 4 spaces.'],
  ['Write tests before the code.', 'Write tests after the code.'],
  ['Use tabs in Go and spaces in Python.', 'Use spaces in Go and tabs in Python.'],
  ['npm 말고 pnpm 써.', 'pnpm 말고 npm 써.'],
])('%s contradicts %s', (a, b) =>
  expect([contradicts(a, b), contradicts(b, a), nearClaim(a, b)]).toEqual([true, true, false]),
);

test.each([
  ['Never push to main.', 'Never push to develop.'],
  ['Never push to main.', 'Never force push to main.', 'near'],
  ['Use tabs in TypeScript.', 'Use tabs in JavaScript.'],
  ['Lint before you test.', 'Test before you lint.'],
  ['Merge main into develop.', 'Merge develop into main.'],
  ['Keep functions under 40 lines.', 'Keep files under 400 lines.'],
  ['Never push without asking.', 'Never push.'],
  ['Write tests before committing.', 'Run tests before committing.', 'near'],
  ['Follow RFC 3339.', 'Follow RFC 7807.'],
  ['Use tabs in Go.', 'Use tabs.'],
  ['Use C++ for the core.', 'Use C# for the core.'],
  ['Always run the build.', 'Never skip the build when deploying.'],
  ['Always do this.', 'Always use that.'],
])('%s differs from %s', (a, b, near) =>
  expect([sameClaim(a, b), contradicts(a, b), nearClaim(a, b)]).toEqual([false, false, near === 'near']),
);

test("a window has two thirds of each client's newest sessions, and the rest from across the older", () => {
  const sessions = (client, count) => Array.from({ length: count }, (_, ended) => ({ client, ended }));
  const window = windowOf([...sessions('claude', 66), ...sessions('codex', 2)], 9);
  expect(window.map(({ ended }) => ended)).toEqual([65, 64, 63, 62, 61, 60, 49, 29, 9, 1, 0]);
  expect(windowOf(sessions('claude', 5), 1)).toEqual([{ client: 'claude', ended: 4 }]);
});
