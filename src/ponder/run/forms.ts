import * as v from 'valibot';
import { EFFORTS, SEVERITIES, VOICES, type Voice } from '../vocabulary.ts';
import type { Form } from './agent.ts';

// Clients' structured output needs every key to be required. What is accepted is looser, because the engine checks
// each finding and delta by itself, and one bad entry must not cost a whole reply.

const words = v.pipe(v.string(), v.trim(), v.nonEmpty(), v.maxLength(20_000));
const fraction = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
const entries = v.pipe(v.array(v.record(v.string(), v.unknown())), v.maxLength(5000));
const [text, number] = [v.string(), v.number()];

const finding = (dimensions: string[]) => ({
  unit: text,
  title: text,
  detail: text,
  dimension: v.picklist(dimensions),
  score: number,
  severity: v.picklist(SEVERITIES),
  confidence: number,
  effort: v.picklist(EFFORTS),
  evidence: v.array(text),
  quote: text,
  recommendation: text,
});

const form = <Schema extends v.GenericSchema>(requested: v.ObjectEntries, schema: Schema) =>
  ({ requested: v.strictObject(requested), schema }) as Form<v.InferOutput<Schema>>;

const byVoice = <T>(make: (voice: Voice) => T): Record<Voice, T> =>
  Object.fromEntries(VOICES.map((voice) => [voice, make(voice)])) as Record<Voice, T>;

export const PREDICTION = form({ churn: number, claim: text }, v.object({ churn: fraction, claim: words }));

export const SURVEY = form(
  { units: v.array(v.strictObject({ id: text, label: text, path: text })) },
  v.object({ units: entries }),
);

export const gradesForm = (dimensions: string[]) =>
  form({ findings: v.array(v.strictObject(finding(dimensions))) }, v.object({ findings: entries }));

/** A voice with nothing to say is recorded as silent, which keeps the pass from converging. */
const speech = {
  argument: v.nullish(v.pipe(v.string(), v.trim(), v.maxLength(20_000)), ''),
  confidence: v.fallback(v.nullable(fraction), null),
};

export function reviewForm(dimensions: string[]) {
  const target = text;
  const payloads: Record<Voice, v.ObjectEntries> = {
    skeptic: { target },
    builder: {
      target,
      title: v.nullable(text),
      detail: v.nullable(text),
      recommendation: v.nullable(text),
      evidence: v.nullable(v.array(text)),
      quote: v.nullable(text),
    },
    dreamer: finding(dimensions),
    empath: {
      target,
      score: v.nullable(number),
      severity: v.nullable(v.picklist(SEVERITIES)),
      confidence: v.nullable(number),
    },
  };
  return form(
    byVoice((voice) =>
      v.strictObject({
        argument: text,
        confidence: number,
        deltas: v.array(v.strictObject({ why: text, ...payloads[voice] })),
      }),
    ),
    v.object(byVoice(() => v.object({ ...speech, deltas: v.nullish(entries, []) }))),
  );
}

export type Review = ReturnType<typeof reviewForm> extends Form<infer Reply> ? Reply : never;

export const SYNTHESIS = form(
  byVoice(() => v.strictObject({ argument: text, confidence: number })),
  v.object(byVoice(() => v.object(speech))),
);
