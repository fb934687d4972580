import * as v from 'valibot';
import { lineNumber, listOf, trimmed } from '../../agent/handed-in.ts';
import { OFFERED_GUARD, REQUESTED_GUARD } from '../../guards/offered.ts';
import { AGENT_CATEGORIES, CODE_CATEGORIES, SEVERITIES } from '../finding.ts';

const CATEGORIES = [...AGENT_CATEGORIES, ...CODE_CATEGORIES];

const sentence = v.pipe(trimmed, v.nonEmpty('must not be empty'), v.maxLength(4000, 'must be under 4,000 characters'));

/** `Scope creep` and `scope_creep` can only mean `scope-creep`. */
const oneOf = <const Options extends readonly string[]>(options: Options) =>
  v.pipe(
    trimmed,
    v.transform((word) => word.toLowerCase().replace(/[\s_]+/g, '-')),
    v.picklist(options, `must be one of ${options.join(', ')}`),
  );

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
    guard: OFFERED_GUARD,
    evidence: listOf(v.object({ line: lineNumber, quote: v.nullish(trimmed, '') }, 'must be {"line", "quote"}')),
  },
  'must be an object',
);
export type Offered = v.InferOutput<typeof OFFERED>;

/** The same with nothing forgiven, which is what clients' structured output needs. */
export const REQUESTED_FINDING = v.strictObject({
  category: v.picklist(CATEGORIES),
  severity: v.picklist(SEVERITIES),
  title: v.string(),
  symptom: v.string(),
  cause: v.string(),
  proposal: v.string(),
  rules: v.array(v.string()),
  guard: REQUESTED_GUARD,
  evidence: v.array(v.strictObject({ line: v.number(), quote: v.string() })),
});

export const FINDINGS = { noun: 'finding', schema: OFFERED, help: 'reins homework add --help', beside: 'claims' };
