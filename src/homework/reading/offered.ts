import * as v from 'valibot';
import { encodingFault } from '../../base/encoding.ts';
import { failed, type ReinsError } from '../../base/errors.ts';
import { fields, tryParse } from '../../base/json.ts';
import { AGENT_CATEGORIES, CODE_CATEGORIES, SEVERITIES } from '../finding.ts';

const CATEGORIES = [...AGENT_CATEGORIES, ...CODE_CATEGORIES];
const PROBLEMS_LISTED = 50;
const A_LINE = 'must be a line number, such as 42';

const trimmed = v.pipe(v.string('must be text'), v.trim());
const sentence = v.pipe(trimmed, v.nonEmpty('must not be empty'), v.maxLength(4000, 'must be under 4,000 characters'));

/** `Scope creep` and `scope_creep` can only mean `scope-creep`. */
const oneOf = <const Options extends readonly string[]>(options: Options) =>
  v.pipe(
    trimmed,
    v.transform((word) => word.toLowerCase().replace(/[\s_]+/g, '-')),
    v.picklist(options, `must be one of ${options.join(', ')}`),
  );

/** A page writes line 42 as `L42`. */
const lineNumber = v.pipe(
  v.unknown(),
  v.transform((line) => (typeof line === 'string' && /^\s*L?\d+\s*$/i.test(line) ? Number(/\d+/.exec(line)) : line)),
  v.number(A_LINE),
  v.integer(A_LINE),
);

const listOf = <Item extends v.GenericSchema>(item: Item) =>
  v.nullish(v.pipe(v.array(item, 'must be a list'), v.maxLength(50, 'must have at most 50 items')), []);

/** A finding as an agent hands it in. */
export const OFFERED = v.object(
  {
    category: oneOf(CATEGORIES),
    severity: oneOf(SEVERITIES),
    title: sentence,
    symptom: sentence,
    cause: sentence,
    proposal: sentence,
    rules: listOf(trimmed),
    evidence: listOf(v.object({ line: lineNumber, quote: v.nullish(trimmed, '') }, 'must be {"line", "quote"}')),
  },
  'must be an object',
);
export type Offered = v.InferOutput<typeof OFFERED>;

/** The same with nothing optional and nothing forgiven, which is what clients' structured output needs. */
export const REQUESTED = v.strictObject({
  findings: v.array(
    v.strictObject({
      category: v.picklist(CATEGORIES),
      severity: v.picklist(SEVERITIES),
      title: v.string(),
      symptom: v.string(),
      cause: v.string(),
      proposal: v.string(),
      rules: v.array(v.string()),
      evidence: v.array(v.strictObject({ line: v.number(), quote: v.string() })),
    }),
  ),
});

export const ADD_HELP = 'reins homework add --help';
const badFindings = (message: string): ReinsError => failed('bad_findings', message, ADD_HELP);

/** V8 quotes the input in some messages, cut anywhere, so only the place is passed on. */
function syntaxFault(text: string): string {
  try {
    JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(String(error))?.[1];
    if (position) return `; the fault is at line ${text.slice(0, Number(position)).split('\n').length}`;
  }
  return '; look for a comment, a comma before a closing bracket, or a missing end';
}

/** `{"findings": […]}`, a bare list, one finding, or one finding a line; any of them may be in a code fence. */
function valuesIn(source: string): unknown[] {
  const text = source.replace(/^\s*```\w*(\n[\s\S]*\n)```\s*$/, '$1');
  if (!text.trim()) throw badFindings('The input is empty. Send the findings as JSON, or name a file of them.');
  const whole = tryParse(text);
  const values = whole === undefined ? text.trim().split(/\n\s*/).map(tryParse) : [whole];
  if (values.includes(undefined)) throw badFindings(`The findings are not valid JSON${syntaxFault(text)}.`);
  return values.flatMap((value) => fields(value).findings ?? value);
}

export function parseFindings(text: string): Offered[] {
  const fault = encodingFault(text);
  if (fault) throw badFindings(`Nothing was added: ${fault}`);
  const results = valuesIn(text).map((value) => v.safeParse(OFFERED, value));
  const problems = results.flatMap(({ issues = [] }, index) =>
    issues.map(
      (issue) =>
        `- finding ${index + 1}, ${v.getDotPath(issue) ?? 'as a whole'}: ${issue.input === undefined ? 'is missing' : issue.message}`,
    ),
  );
  const more = problems.length > PROBLEMS_LISTED ? [`- and ${problems.length - PROBLEMS_LISTED} more`] : [];
  if (problems.length)
    throw badFindings(['Nothing was added.', ...problems.slice(0, PROBLEMS_LISTED), ...more].join('\n'));
  return results.flatMap((result) => (result.success ? result.output : []));
}
