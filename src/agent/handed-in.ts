import { resolve } from 'node:path';
import * as v from 'valibot';
import type { Context } from '../base/context.ts';
import { encodingFault } from '../base/encoding.ts';
import { failed, type ReinsError } from '../base/errors.ts';
import { MIB, readStream, readText } from '../base/files.ts';
import { fields, tryParse } from '../base/json.ts';

// A list that an agent hands in as JSON, read as forgivingly as its meaning allows.

const INPUT_BYTES = 2 * MIB;
const PROBLEMS_LISTED = 50;
const A_LINE = 'must be a line number, such as 42';

export const trimmed = v.pipe(v.string('must be text'), v.trim());

/** A page writes line 42 as `L42`. */
export const lineNumber = v.pipe(
  v.unknown(),
  v.transform((line) => (typeof line === 'string' && /^\s*L?\d+\s*$/i.test(line) ? Number(/\d+/.exec(line)) : line)),
  v.number(A_LINE),
  v.integer(A_LINE),
);

export const listOf = <Item extends v.GenericSchema>(item: Item) =>
  v.nullish(v.pipe(v.array(item, 'must be a list'), v.maxLength(50, 'must have at most 50 items')), []);

interface Form<Schema> {
  /** What one item is called. The list is under its plural. */
  noun: string;
  schema: Schema;
  /** The command that explains the form. */
  help: string;
  /** The key of another list, which may come with this one or alone. */
  beside?: string;
}

const bad = ({ noun, help }: Form<unknown>, message: string): ReinsError => failed(`bad_${noun}s`, message, help);

/** The text of a file, or of standard input. */
export async function handedInText(
  { cwd, stdin }: Context,
  file: string | undefined,
  form: Form<unknown>,
): Promise<string> {
  if (file && file !== '-') {
    const text = readText(resolve(cwd, file), INPUT_BYTES);
    if (text === null) throw failed('no_such_file', `There is no file ${file}.`);
    return text;
  }
  if (!stdin) throw failed('usage', `Name a JSON file of ${form.noun}s, or send one to standard input.`, form.help);
  return readStream(stdin, INPUT_BYTES);
}

/** V8 quotes the input in some messages, cut anywhere, so only the place is passed on. */
export function syntaxFault(text: string): string {
  try {
    JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(String(error))?.[1];
    if (position) return `; the fault is at line ${text.slice(0, Number(position)).split('\n').length}`;
  }
  return '; look for a comment, a comma before a closing bracket, or a missing end';
}

/** One JSON value, or one a line; either may be in a code fence. */
function valuesIn(source: string, form: Form<unknown>): unknown[] {
  const nouns = `${form.noun}s`;
  const fault = encodingFault(source);
  if (fault) throw bad(form, `Nothing was added: ${fault}`);
  const text = source.replace(/^\s*```\w*(\n[\s\S]*\n)```\s*$/, '$1');
  if (!text.trim()) throw bad(form, `The input is empty. Send the ${nouns} as JSON, or name a file of them.`);
  const whole = tryParse(text);
  const values = whole === undefined ? text.trim().split(/\n\s*/).map(tryParse) : [whole];
  if (values.includes(undefined)) throw bad(form, `The ${nouns} are not valid JSON${syntaxFault(text)}.`);
  return values;
}

/** If any item does not fit, every problem is named and none is taken. */
function parseItems<Schema extends v.GenericSchema>(items: unknown[], form: Form<Schema>): v.InferOutput<Schema>[] {
  const results = items.map((item) => v.safeParse(form.schema, item));
  const problems = results.flatMap(({ issues = [] }, index) =>
    issues.map(
      (issue) =>
        `- ${form.noun} ${index + 1}, ${v.getDotPath(issue) ?? 'as a whole'}: ${issue.input === undefined ? 'is missing' : issue.message}`,
    ),
  );
  const more = problems.length > PROBLEMS_LISTED ? [`- and ${problems.length - PROBLEMS_LISTED} more`] : [];
  if (problems.length)
    throw bad(form, ['Nothing was added.', ...problems.slice(0, PROBLEMS_LISTED), ...more].join('\n'));
  return results.flatMap((result) => (result.success ? [result.output] : []));
}

/** The items of `{"nouns": […]}`, of a bare list, or that stand alone. */
export function parseHandedIn<Schema extends v.GenericSchema>(
  text: string,
  form: Form<Schema>,
): v.InferOutput<Schema>[] {
  const hasOnlyOther = (value: unknown): boolean => form.beside !== undefined && form.beside in fields(value);
  const items = valuesIn(text, form).flatMap(
    (value) => fields(value)[`${form.noun}s`] ?? (hasOnlyOther(value) ? [] : value),
  );
  return parseItems(items, form);
}

/** The items of a second list, which is only ever under its key. Null if there is no such key. */
export function parseBeside<Schema extends v.GenericSchema>(
  text: string,
  form: Form<Schema>,
): v.InferOutput<Schema>[] | null {
  const lists = valuesIn(text, form).map((value) => fields(value)[`${form.noun}s`]);
  return lists.some(Boolean) ? parseItems(lists.filter(Boolean).flat(), form) : null;
}

/** The items in a file, or on standard input. */
export const readHandedIn = async <Schema extends v.GenericSchema>(
  context: Context,
  file: string | undefined,
  form: Form<Schema>,
): Promise<v.InferOutput<Schema>[]> => parseHandedIn(await handedInText(context, file, form), form);

/** The error for a list with false quotes. `refusals` has a line for each item that failed. */
export function falseEvidence({ noun }: Form<unknown>, refusals: string[], next: string): ReinsError {
  const which = refusals.length === 1 ? `this ${noun}` : `these ${noun}s`;
  const list = refusals.map((refusal) => `- ${refusal}`).join('\n');
  return failed(
    'false_evidence',
    `Nothing was added. Correct or drop ${which}, and send the list again.\n${list}`,
    next,
  );
}
