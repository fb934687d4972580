import * as v from 'valibot';
import { fields, tryParse } from '../base/json.ts';
import { redact } from '../base/redact.ts';
import { type Reading, ruleFields, ruleFrom } from '../rules/fields.ts';
import type { Rule } from '../rules/rule.ts';
import { ruleFault } from '../rules/validity.ts';

/** A rule from outside, ready to be proposed; or why it is not, as a clause. */
export function soundRule(given: unknown): Reading {
  // A client's structured output cannot hold an object of any shape, so there it comes as text.
  const read = ruleFrom(typeof given === 'string' ? tryParse(given) : given);
  if ('fault' in read) return read;
  const hasSecret = Object.values(ruleFields(read.rule)).some((value) => redact(value) !== value);
  const fault = ruleFault(read.rule) ?? (hasSecret && 'it holds a secret, which reins does not store');
  return fault ? { fault } : read;
}

/** The `guard` that a claim or a finding may carry. */
export const OFFERED_GUARD = v.optional(
  v.pipe(
    v.unknown(),
    v.rawTransform(({ dataset: { value }, addIssue }): Rule | undefined => {
      if (value === null || value === '') return undefined;
      const read = soundRule(value);
      if ('rule' in read) return read.rule;
      addIssue({ message: read.fault, input: value });
      return undefined;
    }),
  ),
);

/** A list in a reply that was paid for. A faulty guard costs only itself, and `warnings` is told. */
export function withoutFaultyGuards<Item extends v.GenericSchema>(item: Item, warnings: string[]) {
  function mended(value: unknown): unknown {
    const guard = v.safeParse(OFFERED_GUARD, fields(value).guard);
    if (guard.success) return value;
    warnings.push(`Left out a guard of the agent's: ${redact(guard.issues[0].message)}`);
    return { ...fields(value), guard: undefined };
  }
  return v.array(v.pipe(v.unknown(), v.transform(mended), item));
}

/** How a client's structured output is asked for it. */
export const REQUESTED_GUARD = v.optional(
  v.pipe(v.string(), v.description('A guard, as JSON in a string. Empty for none.')),
);
