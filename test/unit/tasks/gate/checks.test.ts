import { expect, test } from 'vitest';
import { matcher } from '../../../../src/base/patterns.ts';
import { changesTo, checksOf, planChecks, unproved } from '../../../../src/tasks/gate/checks.ts';
import { pickLines } from '../../../../src/tasks/jobs/excerpt.ts';

const checks = (jobs, more = {}, source = 'branch') =>
  checksOf({ jobs, gate: {}, generated: {}, scopes: {}, ...more }, source);
const names = (plan) => plan.map(({ name, source }) => (source === 'trunk' ? `trunk:${name}` : name));

test('checks run by stage, and after what they need', () => {
  const jobs = { test: 't', lint: { run: 'l', needs: ['types'] }, types: 'y', build: 'b', format: 'f' };
  const all = checks(jobs, { generated: { api: { paths: ['api/'], run: 'g' }, idle: { paths: ['x'] } } });
  expect(names(all)).toEqual(['format', 'generated.api', 'build', 'types', 'lint', 'test']);
});

test.each([
  [{ a: { run: 'x', needs: ['b'] }, b: { run: 'x', needs: ['a'] } }, 'goes in a circle: a → b → a'],
  [{ test: { run: 'x', needs: ['biuld'] }, build: 'x' }, 'Did you mean build?'],
  [{ build: { run: 'x', needs: ['test'] }, test: 'x' }, 'runs in a later stage'],
])('needs that cannot be met are refused', (jobs, message) => {
  expect(() => checks(jobs)).toThrow(message);
});

test.each([
  ['unchanged', { test: 't' }, ['test']],
  ['dropped', { lint: 'l' }, ['lint', 'trunk:test']],
  ['emptied', { test: [] }, ['trunk:test']],
  ['weakened', { test: 't || true' }, ['test', 'trunk:test']],
  ['renamed', { unit: 't' }, ['unit']],
  ['given a longer limit', { test: { run: 't', timeout: 9000 } }, ['test']],
  ['made reusable', { test: { run: 't', inputs: ['LICENSE'] } }, ['test', 'trunk:test']],
])("the trunk's job, %s on the branch", (_, jobs, expected) => {
  expect(names(planChecks(checks({ test: 't' }, {}, 'trunk'), checks(jobs), [], []))).toEqual(expected);
});

test('a scope cannot be dodged by narrowing its paths, and all fire when the change is unknown', () => {
  const scoped = (paths, source) => checks({}, { scopes: { web: { paths, gate: 'e2e' } } }, source);
  const [trunk, branch] = [scoped(['web/'], 'trunk'), scoped(['web/none/'])];
  expect(names(planChecks(trunk, branch, ['web/a.js'], []))).toEqual(['trunk:scopes.web']);
  expect(names(planChecks(trunk, branch, ['api/a.js'], []))).toEqual([]);
  expect(names(planChecks(trunk, branch, null, []))).toEqual(['scopes.web']);
});

test('an approval covers one exact change', () => {
  const trunk = checks({ test: 't' }, {}, 'trunk');
  const approved = changesTo(trunk, checks({ test: 'u' })).map(({ digest }) => digest);
  expect(names(planChecks(trunk, checks({ test: 'u' }), [], approved))).toEqual(['test']);
  expect(names(planChecks(trunk, checks({ test: 'true' }), [], approved))).toEqual(['test', 'trunk:test']);
});

test("a pass that the branch reused does not stand for the trunk's job", () => {
  const plan = checks({ test: 't' }, {}, 'trunk');
  const passed = (reused) => [{ name: 'test', source: 'branch', run: ['t'], reused }];
  expect([unproved(plan, passed(true)), unproved(plan, passed(false))]).toEqual([plan, []]);
});

test.each([
  ['src/', ['src/a', 'src/.b/c'], ['src', 'lib/src/a', 'srcs/a']],
  ['./src', ['src', 'src/a/b'], ['srcs', 'a/src']],
  ['*.sql', ['a.sql', 'db/.old/b.sql'], ['a.sqlx']],
  ['/test/', ['test/a', 'web/test/a/b'], ['contest/a', 'test']],
  ['docs/**/*.{md,png}', ['docs/a.md', 'docs/x/b.png'], ['a/docs/a.md', 'docs/a.txt']],
  ['app/(shop)/[id]/', ['app/(shop)/[id]/page.tsx'], ['app/shop/x/page.tsx']],
  ['문서 모음/', ['문서 모음/a.md', '문서 모음/a.md'.normalize('NFD')], ['문서/a.md']],
])('the pattern %s', (pattern, yes, no) => {
  expect([...yes, ...no].filter(matcher([pattern]))).toEqual(yes);
});

const filler = (count, line) => Array.from({ length: count }, (_, index) => line.replace('N', index));

test.each([
  ['src/a.ts(3,7): error TS2322: Type string is not a number', 'compiling module N'],
  ['--- FAIL: TestSum (0.00s)', '--- PASS: TestErrorN (0.00s)'],
  ["thread 'main' panicked at src/lib.rs:4:5:", 'test handles error N ... ok'],
  ['E   assert 3 == 4', 'tests/test_error.py::fails_N PASSED [ 10%]'],
  ['not ok 7 - adds', 'ok N - reports an error'],
  [' × adds two numbers', ' ✓ throws an error N'],
])('the failure %s is found in the middle of a long log', (failure, noise) => {
  const shown = pickLines(
    [...filler(500, noise), `\x1b[31m${failure}\x1b[0m`, 'its detail', ...filler(500, noise), 'the summary'].join(
      '\r\n',
    ),
  );
  expect(shown).toContain(`\n${failure}\nits detail\n`);
  expect(shown).toMatch(/^… (?:499|500) lines …\n.*the summary$/s);
  expect(shown.split('\n').length).toBeLessThan(45);
});

test('a log with no sign of trouble shows its end, without secrets', () => {
  const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
  const shown = pickLines([...filler(100, 'line N'), `token ${token}`].join('\n'));
  expect(shown).toMatch(/^… 61 lines …\nline 61\n/);
  expect(shown).not.toContain(token);
});
