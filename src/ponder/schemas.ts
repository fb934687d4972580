import * as v from 'valibot';
import { type Fields, isFields } from '../base/json.ts';
import { DEEPEST_VALUE, isStorable, shown } from './values.ts';
import { EFFORTS, FINDING_STATUSES, SEVERITIES } from './vocabulary.ts';

// What each field may hold, in input and in the ledger alike. A field's description completes "it must be …".

export const LONGEST_TEXT = 20_000;
const LONGEST_ID = 300;
const MOST_EVIDENCE = 100;
const DOTTED_SLUG = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_-]*(?:\.[\p{L}\p{M}\p{N}_-]+)*$/u;

export type FieldSchemas = Readonly<Record<string, v.GenericSchema>>;

export const oneOf = (options: readonly string[]) =>
  v.pipe(v.picklist(options), v.description(`one of ${options.join(', ')}`));

export const orNull = (schema: v.GenericSchema) =>
  v.pipe(v.nullable(schema), v.description(`${v.getDescription(schema)}, or null`));

const TEXT = v.pipe(v.string(), v.maxLength(LONGEST_TEXT), v.description('text'));
export const WORDS = v.pipe(TEXT, v.regex(/\S/), v.description('text that is not empty'));
export const FRACTION = v.pipe(v.number(), v.minValue(0), v.maxValue(1), v.description('a number from 0 to 1'));
const PATH = v.pipe(WORDS, v.excludes('\0'), v.description('a path'));

export const UNIT_PATCH: FieldSchemas = {
  label: WORDS,
  path: orNull(PATH),
  kind: orNull(WORDS),
  meta: v.pipe(
    v.custom((value) => isFields(value) && isStorable(value)),
    v.description(`an object, at most ${DEEPEST_VALUE} deep`),
  ),
};

export const UNIT: FieldSchemas = {
  id: v.pipe(
    v.string(),
    v.maxLength(LONGEST_ID),
    v.regex(DOTTED_SLUG),
    v.check((id) => id === id.toLowerCase()),
    v.description('a lowercase dotted slug, such as screen.settings'),
  ),
  ...UNIT_PATCH,
};

export const FINDING: FieldSchemas = {
  unit: WORDS,
  title: WORDS,
  detail: TEXT,
  dimension: WORDS,
  score: v.pipe(v.picklist([1, 2, 3, 4, 5]), v.description('a whole number from 1 to 5')),
  severity: oneOf(SEVERITIES),
  confidence: FRACTION,
  effort: orNull(oneOf(EFFORTS)),
  evidence: v.pipe(
    v.array(PATH),
    v.maxLength(MOST_EVIDENCE),
    v.description(`a list of at most ${MOST_EVIDENCE} places, such as ["src/a.ts:10-14"]`),
  ),
  quote: orNull(WORDS),
  recommendation: TEXT,
};

export const FINDING_PATCH: FieldSchemas = { ...FINDING, status: oneOf(FINDING_STATUSES) };

function fieldProblems(name: string, value: unknown, schema: v.GenericSchema): string[] {
  if (v.safeParse(schema, value).success) return [];
  const expected = v.getDescription(schema);
  if (value === undefined) return [`"${name}" is missing: it must be ${expected}.`];
  if (typeof value === 'string' && value.length > LONGEST_TEXT)
    return [`"${name}" is longer than the limit of ${LONGEST_TEXT} characters.`];
  return [`"${name}" must be ${expected} (got ${shown(value)}).`];
}

/** What is wrong with an object that must have every field in `schemas`. */
export const problemsOf = (value: Fields, schemas: FieldSchemas): string[] =>
  Object.entries(schemas).flatMap(([name, schema]) => fieldProblems(name, value[name], schema));

/** What is wrong with a `set`, which may have any of the fields in `schemas` and no other. */
export function patchProblems(set: unknown, schemas: FieldSchemas, noun: 'unit' | 'finding'): string[] {
  const settable = Object.keys(schemas).join(', ');
  if (!isFields(set) || Object.keys(set).length === 0) return [`"set" must be an object with any of ${settable}.`];
  return Object.entries(set).flatMap(([name, value]) => {
    const schema = Object.hasOwn(schemas, name) ? schemas[name] : undefined;
    if (schema) return fieldProblems(name, value, schema);
    if (noun === 'unit' && name === 'id')
      return 'unit-edit may never set "id": findings are joined to their unit by it. Delete the unit and add it anew.';
    return `${shown(name)} is not a settable ${noun} field (${settable}).`;
  });
}
