import * as v from 'valibot';

// The kinds of input that operations share. `placeholder` is how help writes the value.

export const flag = (description: string) => v.optional(v.pipe(v.boolean(), v.description(description)), false);

export const text = (placeholder: string, description: string) =>
  v.pipe(v.string(), v.nonEmpty('must not be empty'), v.description(description), v.metadata({ placeholder }));

export function wholeNumber(placeholder: string, description: string, least: number, most = 1_000_000_000) {
  const message = `must be a whole number from ${least} to ${most}`;
  return v.pipe(
    v.number(message),
    v.integer(message),
    v.minValue(least, message),
    v.maxValue(most, message),
    v.description(description),
    v.metadata({ placeholder }),
  );
}

export const choice = <const Options extends readonly string[]>(options: Options, description: string) =>
  v.pipe(
    v.picklist(options, `must be one of ${options.join(', ')}`),
    v.description(description),
    v.metadata({ placeholder: options.join('|') }),
  );

export const allProjects = flag('Cover every project, not only this one.');

export const yes = flag('Confirm without being asked. This is the decision of a person, not of an agent.');
