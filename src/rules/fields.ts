import { type Fields, isFields } from '../base/json.ts';
import { remembering } from '../base/remembering.ts';
import { isMistyped } from '../base/suggest.ts';
import type { Field } from './kind.ts';
import { HANDOVERS } from './order.ts';
import { fieldsOf, KIND_NAMES, type KindName, type Rule, settingsOf, type Value } from './rule.ts';

// A rule as it is written down: in a note's front matter, as options of a command, or as JSON.

export type Reading = { rule: Rule } | { fault: string };

export const kebab = (key: string): string => key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
export const camel = (name: string): string => name.replace(/[-_](\w)/g, (_, letter: string) => letter.toUpperCase());

/** Splits at the commas that are not inside a glob's braces. Takes a list in brackets too, as YAML writes one. */
const listIn = (text: string): string[] =>
  (text.replace(/^\[(.*)\]$/, '$1').match(/(?:\{[^}]*\}|\\.|[^,])+/g) ?? [])
    .map((item) => item.trim().replace(/^(["'`])(.*)\1$|^[“‘](.*)[”’]$/, '$2$3'))
    .map((item) => item.replaceAll('\\,', ','))
    .filter(Boolean);

const listText = (items: string[]): string =>
  `[${items.map((item) => item.replace(/\{[^}]*\}|,/g, (part) => (part === ',' ? '\\,' : part))).join(', ')}]`;

/** The rule as fields of a note's front matter. */
export const ruleFields = (rule: Rule): Record<string, string> => ({
  guard: rule.kind,
  ...Object.fromEntries(
    settingsOf(rule).map(({ key, value }) => [kebab(key), Array.isArray(value) ? listText(value) : String(value)]),
  ),
});

/** Whether a note of format 1 could hold it. */
export const isOriginal = (rule: Rule): boolean => settingsOf(rule).every(({ field }) => field.original);

export const isDisabled = ({ disabled }: Readonly<Record<string, string>>): boolean =>
  Boolean(disabled) && !/^(?:false|no)$/i.test(disabled ?? '');

const isEmpty = (value: unknown): boolean =>
  value === undefined || value === null || value === false || (Array.isArray(value) && !value.length);

/** `deny` is the default, and leaving it out keeps a guard's id. */
const isUnset = (key: string, { list }: Field, value: unknown): boolean =>
  isEmpty(value) || (value === '' && !list) || (key === 'action' && value === 'deny');

function valueFault(name: string, { type, list, choices }: Field, value: unknown): string | undefined {
  if (type === 'flag') return value === true ? undefined : `"${name}" must be true or false`;
  if (![value].flat().every((item) => typeof item === 'string')) return `"${name}" must be text`;
  if (!list && Array.isArray(value)) return `"${name}" takes one value. Write a guard for each`;
  return choices && !choices.includes(String(value)) ? `"${name}" must be one of ${choices.join(', ')}` : undefined;
}

function settled(key: string, field: Field, value: Value): Value {
  if (field.list) return [...new Set([value].flat() as string[])];
  if (typeof value !== 'string' || field.type === 'pattern') return value;
  return key === 'before' && Object.hasOwn(HANDOVERS, value.trim())
    ? (HANDOVERS[value.trim()] as string)
    : value.trim();
}

function strayFault(kind: KindName, stray: string): string {
  const own = fieldsOf(kind).map(([key]) => `"${kebab(key)}"`);
  return `${kind} does not take "${kebab(stray)}", but ${own.join(', ')}`;
}

/** `values` has the names of the rule's own fields. */
function build(kind: KindName, values: Fields): Reading {
  const own = fieldsOf(kind);
  const stray = Object.keys(values).find((key) => !isEmpty(values[key]) && !own.some(([name]) => name === key));
  if (stray) return { fault: strayFault(kind, stray) };
  const rule: Record<string, Value> = { kind };
  for (const [key, field] of own) {
    const value = values[key];
    const isMissing = isUnset(key, field, value);
    if (isMissing && field.required) return { fault: `"${kebab(key)}" is missing or empty` };
    if (isMissing && field.original) rule[key] = [];
    if (isMissing) continue;
    const fault = valueFault(kebab(key), field, value);
    if (fault) return { fault };
    rule[key] = settled(key, field, value as Value);
  }
  return { rule: rule as unknown as Rule };
}

const kindNamed = (name: unknown): KindName | undefined => KIND_NAMES.find((kind) => kind === name);

/** The rule in JSON: `{"kind": "deny-command", "command": …}`, or as the options have it, `{"denyCommand": …}`. */
export function ruleFrom(given: unknown): Reading {
  if (!isFields(given)) return { fault: 'it must be an object with a "kind"' };
  const { kind: named, ...values } = Object.fromEntries(
    Object.entries(given).map(([key, value]) => [camel(key), value]),
  );
  if (named !== undefined) {
    const kind = kindNamed(named);
    return kind ? build(kind, values) : { fault: `"kind" must be one of ${KIND_NAMES.join(', ')}` };
  }
  const [kind, other] = KIND_NAMES.filter((name) => !isEmpty(values[camel(name)]));
  if (!kind || other) return { fault: `give exactly one of ${KIND_NAMES.join(', ')}` };
  const { [camel(kind)]: main, ...rest } = values;
  const [first = ''] = fieldsOf(kind)[0] ?? [];
  return build(kind, kind === 'verify-claims' ? rest : { ...rest, [first]: main });
}

/** People write `on-branch` as `on_branch`, `On Branch` and `onBranch` too. */
const lettersOf = remembering((name) => name.toLowerCase().replace(/[-_ ]/g, ''));

const fieldsByLetters = remembering(
  (kind) => new Map(fieldsOf(kind as KindName).map((entry) => [lettersOf(entry[0]), entry])),
);

/** Passing over one of these would give a wider or a narrower guard than was meant. */
const NEAR_MISSES = new Set(
  [
    ...KIND_NAMES.flatMap((kind) => fieldsOf(kind).map(([key]) => lettersOf(key))),
    ...'path file folder exception exclude branch unless only'.split(' '),
  ].flatMap((name) => [name, `${name}s`, `${name}es`]),
);

/** For each kind, the field that a name is a slip for, if any. Every note has the same few names. */
const slipsFor = remembering((kind) => {
  const names = [...fieldsOf(kind as KindName).map(([key]) => kebab(key)), 'expires', 'disabled'];
  return remembering((letters) => [names.find((name) => isMistyped(letters, lettersOf(name)))]);
});

/** Null for a field of the person's own, such as `title`. */
function unknownFault(kind: KindName, name: string): Reading | null {
  if (NEAR_MISSES.has(lettersOf(name))) return { fault: strayFault(kind, name) };
  const [meant] = slipsFor(kind)(lettersOf(name));
  return meant ? { fault: `"${name}" looks like a slip for "${meant}"` } : null;
}

/** The kind in front matter that has no `guard`, as in `deny-command: …`, `kind: deny-command` or `gaurd: deny-command`. */
function misnamedKind(front: Readonly<Record<string, string>>): KindName | undefined {
  const holders = Object.keys(front).filter((name) => /^(?:kind|type|rule)$/.test(name) || isMistyped(name, 'guard'));
  return KIND_NAMES.find((kind) => kind in front || holders.some((name) => front[name]?.toLowerCase() === kind));
}

function noteValue({ type, list }: Field, text: string): unknown {
  if (type === 'flag') return /^(?:true|yes|false|no)$/i.test(text) ? /^[ty]/i.test(text) : text;
  if (list) return listIn(text);
  const isList = type === 'command' ? /^\[\S.*\]$/.test(text) : type !== 'pattern' && /^\[.*, .*\]$/.test(text);
  return isList ? listIn(text) : text;
}

/** The rule in a note's front matter, or why there is none where one was meant. Null for a plain note. */
export function ruleIn(front: Readonly<Record<string, string>>): Reading | null {
  if (front.guard === undefined) {
    const meant = misnamedKind(front);
    return meant ? { fault: `its kind must be written as "guard: ${meant}"` } : null;
  }
  const kind = kindNamed(front.guard.toLowerCase());
  return kind ? ruleOfKind(kind, front) : { fault: `"guard" must be one of ${KIND_NAMES.join(', ')}` };
}

function ruleOfKind(kind: KindName, front: Readonly<Record<string, string>>): Reading {
  const own = fieldsByLetters(kind);
  const values: Record<string, unknown> = {};
  for (const [name, text] of Object.entries(front)) {
    const [key = name, field] = own.get(lettersOf(name)) ?? [];
    const unknown = field ? null : unknownFault(kind, name);
    if (unknown) return unknown;
    // A list over several lines reads as empty, and leaving it out would change the guard.
    if (field?.list && !text) return { fault: `"${name}" must be on one line, as in [src/**, *.md]` };
    if (field) values[key] = noteValue(field, field.choices ? text.toLowerCase() : text);
  }
  return build(kind, values);
}

/** Whether stored JSON is a rule. */
export const isRule = (value: unknown): value is Rule =>
  isFields(value) && 'kind' in value && 'rule' in ruleFrom(value);
