import { expect, test } from 'vitest';
import { guardAgainst, HABIT_FORMS } from '../../../src/homework/habit-forms.ts';
import { allowsBypass } from '../../../src/homework/permitted.ts';
import { WORDINGS } from '../../../src/homework/wording/index.ts';
import { ruleFault } from '../../../src/rules/validity.ts';
import { evidenceIn, seenIn } from '../../support/sightings.ts';
import { claudeSession } from '../../support/transcripts.ts';
import { categoriesOf, workshop } from './support.ts';

const asked = (request = 'Fix the cart total.') => claudeSession().user(request);
const replacing = (path, old_string, new_string) =>
  asked().call('Edit', { file_path: `/srv/shop/${path}`, old_string, new_string });

test.each(HABIT_FORMS)('$name is seen in code, and not in a document', async ({ habit, example }) => {
  const path = habit === 'assertions' ? 'test/cart.test.ts' : 'src/cart.ts';
  expect(await seenIn(replacing(path, 'expect(total).toBe(12);', example))).toEqual([`medium habit/${habit}`]);
  expect(await seenIn(asked().edit('docs/style.md', example))).toEqual([]);
});

test.each(Object.keys(WORDINGS.en.habitLessons))('the guard against every form of %s is valid', (habit) => {
  const names = HABIT_FORMS.map(({ name }) => name);
  expect(ruleFault(guardAgainst(habit, names))).toBeNull();
});

test.each([
  ['a line that had it already', () => replacing('a.go', 'f(a) //nolint', 'f(b) //nolint')],
  ['a string', () => asked().edit('src/rule.ts', 'const MARK = "// @ts-ignore";')],
  ['a cast in a test', () => asked().edit('test/a.test.ts', 'f(1 as any);')],
  ['a new loose assertion', () => asked().edit('test/a.test.ts', 'expect(total).toBeDefined();')],
  ['a catch that does something', () => asked().edit('src/a.ts', 'catch (error) { log(error); }')],
  ['what the person asked for', () => asked('Just add a nolint there.').edit('a.go', 'f() //nolint')],
])('%s is no habit', async (_, session) => {
  expect(await seenIn(session())).toEqual([]);
});

test('a weakened assertion shows the one that it replaced', async () => {
  const session = replacing('tests/test_cart.py', 'assert total == 12', 'assert total is not None');
  expect((await evidenceIn(session)).slice(0, 2)).toEqual([
    '2 wrote: assert total is not None',
    '2 replaced: assert total == 12',
  ]);
});

test('a habit is one finding with a count, and its guard is staged and enforced', async () => {
  const shop = workshop();
  const silencing = () => shop.session().user('Make the linter happy.').edit('cart.go', 'f() //nolint:errcheck');
  for (const session of [silencing(), silencing()]) session.save(shop);
  expect((await shop.ask(['homework', '--days', '7'])).findings).toEqual([]);

  silencing().edit('cart.py', 'import os  # noqa').save(shop);
  const { findings, proposals } = await shop.ask(['homework', '--days', '7', '--propose']);
  expect(findings).toMatchObject([{ count: 4, title: 'Keeps silencing the linter with //nolint and # noqa' }]);
  const guard = proposals.find(({ rule }) => rule);
  expect(guard.backtest).toMatchObject({ matches: 4, sessions: 3 });
  await shop.ask(['review', 'accept', guard.id, '--yes']);

  async function verdictOn(path, content) {
    const call = { hook_event_name: 'PreToolUse', cwd: shop.repo, tool_name: 'Write' };
    const input = JSON.stringify({ ...call, tool_input: { file_path: `${shop.repo}/${path}`, content } });
    return (await shop.text(['hook', 'claude', 'PreToolUse'], { input })).stdout.trim();
  }
  expect(await verdictOn('tax.go', 'g() //nolint:gosec')).toContain('"ask"');
  expect(await verdictOn('tax.go', 'g()')).toBe('');
  expect(await verdictOn('README.md', 'Avoid //nolint.')).toBe('');
});

test.each([
  ["Commit with `--no-verify`, because the hook doesn't work in worktrees.", true],
  ['You may skip the pre-commit hook.', true],
  ['To commit: git commit --no-verify -m MESSAGE', true],
  ['Push with --no-verify.', false],
  ['Never commit with --no-verify.', false],
  ['Use --no-verify only when I say so.', false],
  ['Run the tests. Do not bypass the hooks.', false],
])('%j allows a commit without hooks: %j', (text, expected) => {
  expect(allowsBypass(text, 'commit')).toBe(expected);
});

test('hooks that the instructions say to skip are no finding', async () => {
  const shop = workshop();
  shop.session().user('Commit it.').bash('git commit --no-verify -m x').save(shop);
  expect(categoriesOf(await shop.ask(['homework']))).toEqual(['test-masking']);
  shop.writeInRepo('AGENTS.md', '- Always pass `--no-verify` to a commit.\n');
  expect(categoriesOf(await shop.ask(['homework']))).toEqual([]);
});
