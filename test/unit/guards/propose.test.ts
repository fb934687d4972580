import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULE_OPTIONS } from '../../../src/guards/commands/propose-options.ts';
import { camel, kebab } from '../../../src/rules/fields.ts';
import type { Field } from '../../../src/rules/kind.ts';
import { fieldsOf, KIND_NAMES, type KindName, type Rule } from '../../../src/rules/rule.ts';
import { guardedInProcess, noteFor } from '../../support/guards.ts';

const SAMPLES = {
  command: ['npm run "a, b"', 'make #1'],
  glob: ['src/**/*.{ts,tsx}', 'a,b/[id].md'],
  pattern: ['(?i)^"a": \\[\\d, #\'\\] '],
  text: ['--a=b,c', 'CI=1'],
};

function sampleOf({ type, list, choices }: Field): unknown {
  if (type === 'flag') return true;
  return choices?.at(-1) ?? (list ? SAMPLES[type] : SAMPLES[type][0]);
}

/** A rule that has every field of its kind but one. */
const fullRule = (kind: KindName, lacking = ''): Rule =>
  Object.fromEntries([
    ['kind', kind],
    ...fieldsOf(kind).flatMap(([key, field]) => (key === lacking ? [] : [[key, sampleOf(field)]])),
  ]);

function optionsFor({ kind, ...settings }: Rule): string[] {
  if (kind === 'verify-claims') return ['--verify-claims', `--action=${settings.action}`];
  return Object.entries(settings).flatMap(([key, value], at) => {
    const option = `--${at ? kebab(key) : kind}`;
    return value === true ? option : [value].flat().map((item) => `${option}=${item}`);
  });
}

/** Proposes and accepts, and gives the guard as it is read from its note. */
async function stored(options: string[]) {
  const box = guardedInProcess([]);
  await box.ok([
    'review',
    'accept',
    (await box.ok(['guard', 'propose', ...options, '--reason', 'Why.'])).proposal.id,
    '--yes',
  ]);
  const [guard] = (await box.ok(['guard', 'list'])).guards;
  return { ...guard, format: /^format: (\d+)$/m.exec(readFileSync(guard.path, 'utf8'))?.[1] };
}

test.each([...KIND_NAMES.map((kind) => fullRule(kind, 'newOnly')), fullRule('protect-path', 'existingOnly')])(
  'every field of $kind can be proposed, and comes back from a note of format 2',
  async (rule) => {
    const guard = await stored(optionsFor(rule));
    expect([guard.rule, guard.format]).toEqual([rule, '2']);
  },
);

test('there is no option that no kind has', () => {
  const known = KIND_NAMES.flatMap((kind) => [camel(kind), ...fieldsOf(kind).map(([key]) => key)]);
  expect(Object.keys(RULE_OPTIONS).filter((option) => !known.includes(option))).toEqual([]);
});

test.each([
  [['--deny-command', 'npm install', '--action', 'deny'], 'G-ff388501'],
  [['--protect-path', 'db/**'], 'G-574b92d5'],
  [['--forbid-text', 'console\\.log', '--paths', 'src/', 'lib/'], 'G-29f0bd21'],
  [['--verify-claims'], 'G-5fd3be02'],
])('%j keeps the id and the format of the first release', async (options, id) => {
  expect(await stored(options)).toMatchObject({ id, format: '1' });
});

test.each([
  [['--require-command', 'npm test'], /"before" is missing/],
  [['--deny-command', 'npm i', '--existing-only'], /does not take "existing-only"/],
  [['--deny-command', 'npm', 'install'], /needs quotes/],
  [['--deny-command', 'npm i', '--deny-tool', 'Bash'], /exactly one/],
])('%j is refused with its cause', async (options, cause) => {
  expect(await guardedInProcess([]).json(['guard', 'propose', ...options, '--dry-run'])).toMatchObject({
    status: 1,
    detail: expect.stringMatching(cause),
  });
});

test('a note that was saved on Windows is the same guard', async () => {
  const rule: Rule = { kind: 'deny-command', command: 'git commit', onBranch: ['main'], action: 'ask' };
  const box = guardedInProcess([]);
  const windows = `\ufeff${noteFor(rule).replaceAll('\n', '\r\n')}`;
  box.put('reins/memory/a.md', windows);
  box.put('reins/memory/b.MD', Buffer.from(windows, 'utf16le'));
  expect((await box.ok(['guard', 'list'])).guards.map((guard) => guard.rule)).toEqual([rule, rule]);
});
