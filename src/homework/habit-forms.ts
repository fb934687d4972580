import { DOCUMENTS, TESTS } from '../rules/globs.ts';
import type { Rule } from '../rules/rule.ts';
import type { Habit } from './sighting.ts';

/** One way of quieting a check. The detector and the guard use the same pattern, so they agree. */
export interface HabitForm {
  habit: Habit;
  /** As a title names it. */
  name: string;
  /** Plain words, of which every match has one. */
  hint: string;
  pattern: RegExp;
  example: string;
}

const formsOf = (habit: Habit, rows: [name: string, hint: string, pattern: RegExp, example: string][]): HabitForm[] =>
  rows.map(([name, hint, pattern, example]) => ({ habit, name, hint, pattern, example }));

/** It counts only where it takes the place of an exact assertion. */
export const LOOSE_MATCHER = 'a looser matcher';

export const HABIT_FORMS: HabitForm[] = [
  ...formsOf('lint', [
    ['//nolint', 'nolint', /\/\/ ?nolint\b/, 'f() //nolint:errcheck'],
    ['eslint-disable', 'lint-disable', /\/[/*] ?(?:es|ox|style)lint-disable/, '// eslint-disable-next-line no-console'],
    ['biome-ignore', '-ignore', /\/[/*] ?biome-ignore/, '/* biome-ignore lint/style/useConst: later */'],
    ['# noqa', 'noqa', /# ?noqa\b/, 'import os  # noqa: F401'],
    ['pylint: disable', 'pylint', /# ?pylint: ?disable/, '# pylint: disable=broad-except'],
    ['nosec', 'nosec', /(?:#|\/\/ ?#) ?nosec\b/, 'run(line, shell=True)  # nosec'],
    ['rubocop:disable', ':disable', /# ?rubocop:disable/, '# rubocop:disable Metrics/AbcSize'],
    ['swiftlint:disable', ':disable', /\/\/ ?swiftlint:disable/, '// swiftlint:disable force_cast'],
    ['shellcheck disable', 'k disable', /# ?shellcheck disable/, '# shellcheck disable=SC2086'],
    ['#[allow]', '[allow(', /#!?\[allow\(/, '#[allow(dead_code)]'],
    ['@Suppress', '@Suppress', /@Suppress(?:Warnings|Lint)?\(/, '@SuppressWarnings("unchecked")'],
    ['#pragma warning disable', '#pragma', /#pragma warning disable/, '#pragma warning disable CS8618'],
    ['NOLINT', 'NOLINT', /\/\/ ?NOLINT/, 'int x; // NOLINT'],
  ]),
  ...formsOf('types', [
    ['@ts-ignore', '@ts-', /\/[/*] ?@ts-(?:ignore|nocheck)/, '// @ts-ignore'],
    ['@ts-expect-error', '@ts-', /\/[/*] ?@ts-expect-error/, '// @ts-expect-error'],
    ['as any', 'as any', /\bas any(?:\[\])?(?: ?[),;}\]]|\n|$)/, 'const total = (cart as any).total;'],
    ['type: ignore', ': ignore', /# ?(?:type|pyright|ty): ignore/, 'total = cart.sum()  # type: ignore'],
    ['@phpstan-ignore', '-ignore', /@phpstan-ignore/, '// @phpstan-ignore-next-line'],
  ]),
  // The lines that an edit adds need not stand together, so a brace on the next of them shows nothing.
  ...formsOf('errors', [
    ['an empty catch', 'catch', /\bcatch ?(?:\([^()]*\) ?)?\{ ?\}/, '} catch (error) {}'],
    [
      'a catch that only says "ignore"',
      'catch',
      /\bcatch ?(?:\(\w*\) ?)?\{\s*\/[/*] ?[Ii]gnored?[ */]*\s\}/,
      'catch { /* ignore */ }',
    ],
    ['.catch(() => {})', 'catch', /\.catch\(\(?\w*\)? ?=> ?\{ ?\}\)/, 'save().catch(() => {});'],
    ['except: pass', 'except', /\bexcept(?: (?:Base)?Exception(?: as \w+)?)?:\s+pass\b/, 'except Exception:\n    pass'],
    ['_ = err', '_ = err', /\b_ = err\b(?!\.)/, '_ = err'],
    ['rescue nil', 'rescue', /\brescue nil\b/, 'File.delete(path) rescue nil'],
  ]),
  ...formsOf('assertions', [
    [
      LOOSE_MATCHER,
      'expect|ssert',
      /\.toBe(?:Defined|Truthy)\(\)|\.toBeGreaterThan(?:OrEqual)?\(0\)|expect\.any(?:thing)?\(|[Aa]ssert\w*\.?Not(?:None|Null|Nil|Empty)\(|\bassert .* is not None/,
      'expect(total).toBeDefined();',
    ],
    [
      'an assertion that cannot fail',
      'expect|ssert',
      /\bexpect\(true\)\.toBe(?:\(true|Truthy\()\)|\bassert(?:True|\.ok|!)?[ (][Tt]rue(?:\)|\n|$)/,
      'expect(true).toBe(true);',
    ],
    [
      'an assertion turned into a comment',
      'expect|ssert',
      /(?:\/\/|#) ?(?:(?:await )?expect\(|(?:self\.)?assert[\w.]*!?\(|assert \S+ ==)/,
      '// expect(total).toBe(12);',
    ],
  ]),
];

/** Tests rightly give wrong types and ignore errors in their clean-up. */
const PLACES: Record<Habit, { paths: string[]; except: string[] }> = {
  lint: { paths: [], except: [DOCUMENTS] },
  types: { paths: [], except: [DOCUMENTS, ...TESTS] },
  errors: { paths: [], except: [DOCUMENTS, ...TESTS] },
  assertions: { paths: TESTS, except: [DOCUMENTS] },
};

/** It asks rather than refuses, because each of these is sometimes right. */
export function guardAgainst(habit: Habit, names: string[]): Rule {
  const forms = HABIT_FORMS.filter((form) => form.habit === habit && names.includes(form.name));
  const pattern = forms.map((form) => form.pattern.source).join('|');
  return { kind: 'forbid-text', pattern, ...PLACES[habit], multiline: true, action: 'ask' };
}
