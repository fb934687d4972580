import { type Fields, isFields } from '../../base/json.ts';
import { brief } from '../../base/text.ts';
import { EFFORTS, FINDING_STATUSES, SEVERITIES } from '../vocabulary.ts';

// What each field may hold. Input and the ledger are held to the same rules. They are plain predicates because
// every command checks every record, and a schema library's first thousand runs cost more than the rest of a command.

const LONGEST_TEXT = 20_000;
const MOST_EVIDENCE = 100;
const DEEPEST_META = 16;
const SCORES = [1, 2, 3, 4, 5];

export interface Rule {
  accepts(value: unknown): boolean;
  expects: string;
}

export type Rules = Readonly<Record<string, Rule>>;

const rule = (expects: string, accepts: Rule['accepts']): Rule => ({ accepts, expects });

export const oneOf = (options: readonly string[]): Rule =>
  rule(`one of ${options.join(', ')}`, (value) => options.includes(value as string));

export const orNull = ({ accepts, expects }: Rule): Rule =>
  rule(`${expects}, or null`, (value) => value === null || accepts(value));

const isText = (value: unknown): value is string => typeof value === 'string' && value.length <= LONGEST_TEXT;

const isWords = (value: unknown): value is string =>
  typeof value === 'string' && value.length <= LONGEST_TEXT && value.trim() !== '';

const TEXT = rule('text', isText);
export const WORDS = rule('text that is not empty', isWords);
export const FRACTION = rule('a number from 0 to 1', (value) => typeof value === 'number' && value >= 0 && value <= 1);

const PATH = rule('a path', (value) => isWords(value) && !value.includes('\0'));

/** Whether a value comes back from JSON as it went in, and is shallow enough to be written. */
function isStorable(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return typeof value !== 'number' || Number.isFinite(value);
  return depth > 0 && Object.values(value).every((item) => isStorable(item, depth - 1));
}

export const UNIT_PATCH: Rules = {
  label: WORDS,
  path: orNull(PATH),
  kind: orNull(WORDS),
  meta: rule(`an object, at most ${DEEPEST_META} deep`, (value) => isFields(value) && isStorable(value, DEEPEST_META)),
};

const isUnitId = (id: string): boolean =>
  id.length <= 300 &&
  id === id.toLowerCase() &&
  (/^\w[\w-]*(?:\.[\w-]+)*$/.test(id) || /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*(?:\.[\p{L}\p{M}\p{N}_-]+)*$/u.test(id));

export const UNIT: Rules = {
  id: rule('a lowercase dotted slug, such as screen.settings', (value) => typeof value === 'string' && isUnitId(value)),
  ...UNIT_PATCH,
};

export const FINDING: Rules = {
  unit: WORDS,
  title: WORDS,
  detail: TEXT,
  dimension: WORDS,
  score: rule('a whole number from 1 to 5', (value) => SCORES.includes(value as number)),
  severity: oneOf(SEVERITIES),
  confidence: FRACTION,
  effort: orNull(oneOf(EFFORTS)),
  evidence: rule(
    `a list of at most ${MOST_EVIDENCE} places, such as ["src/a.ts:10-14"]`,
    (value) => Array.isArray(value) && value.length <= MOST_EVIDENCE && value.every(PATH.accepts),
  ),
  quote: orNull(WORDS),
  recommendation: TEXT,
};

export const FINDING_PATCH: Rules = { ...FINDING, status: oneOf(FINDING_STATUSES) };

/** A value as a message may show it: short, quoted and on one line. */
export function shown(value: unknown): string {
  if (typeof value === 'number') return String(value);
  if (!isStorable(value, DEEPEST_META)) return 'a value that is too deep or too large';
  return brief(JSON.stringify(value) ?? 'nothing', 120);
}

function complaint(name: string, value: unknown, { expects }: Rule): string {
  if (value === undefined) return `"${name}" is missing: it must be ${expects}.`;
  if (typeof value === 'string' && value.length > LONGEST_TEXT)
    return `"${name}" is longer than the limit of ${LONGEST_TEXT} characters.`;
  return `"${name}" must be ${expects} (got ${shown(value)}).`;
}

/** What is wrong with an object that must have every field in `rules`. */
export function problemsOf(value: Fields, rules: Rules): string[] {
  const problems: string[] = [];
  for (const name in rules) {
    const check = rules[name] as Rule;
    if (!check.accepts(value[name])) problems.push(complaint(name, value[name], check));
  }
  return problems;
}

/** What is wrong with a `set`, which may have any of the fields in `rules` and no other. */
export function patchProblems(set: unknown, rules: Rules, noun: 'unit' | 'finding'): string[] {
  const settable = (): string => Object.keys(rules).join(', ');
  if (!isFields(set) || Object.keys(set).length === 0) return [`"set" must be an object with any of ${settable()}.`];
  return Object.keys(set).flatMap((name) => {
    const check = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (check) return check.accepts(set[name]) ? [] : complaint(name, set[name], check);
    if (noun === 'unit' && name === 'id')
      return 'unit-edit may never set "id": findings are joined to their unit by it. Delete the unit and add it anew.';
    return `${shown(name)} is not a settable ${noun} field (${settable()}).`;
  });
}

/** Equality of stored values, whatever the order of their keys. A missing field equals null. */
export function same(a: unknown, b: unknown): boolean {
  if ((a ?? null) === (b ?? null)) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, at) => same(item, b[at]));
  if (!isFields(a) || !isFields(b)) return false;
  const names = Object.keys(a);
  return (
    names.length === Object.keys(b).length && names.every((name) => Object.hasOwn(b, name) && same(a[name], b[name]))
  );
}
