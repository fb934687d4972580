import * as v from 'valibot';
import { failed } from '../base/errors.ts';

/** Text that can be an argument of a program. */
export const words = v.pipe(v.string(), v.nonEmpty(), v.maxLength(20_000), v.excludes('\0'));

export const upTo = (most: number) => v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(most));

export const days = v.pipe(upTo(100_000), v.minValue(1));

export const commit = v.pipe(v.string(), v.regex(/^(?:[\da-f]{40}|[\da-f]{64})$/));

export function parsed<Schema extends v.GenericSchema>(schema: Schema, given: unknown): v.InferOutput<Schema> {
  const result = v.safeParse(schema, given);
  if (result.success) return result.output;
  const field = v.getDotPath(result.issues[0]);
  throw failed('usage', field ? `"${field}" is missing, unknown or not valid.` : 'The request must be a JSON object.');
}
