import * as v from 'valibot';

// The kinds of value that the tables of reins.toml share.

export const about = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.optional(v.pipe(schema, v.description(description)));

export const toggle = v.boolean('must be true or false');
export const word = v.string('must be text');
export const listOf = <Item extends v.GenericSchema>(item: Item) => v.array(item, 'must be a list, such as ["a", "b"]');

export const pathInProject = v.pipe(
  word,
  v.regex(
    // biome-ignore lint/suspicious/noControlCharactersInRegex: refusing them is the point
    /^(?![/~]|[A-Za-z]:|\.?\/?$|(?:.*\/)?(?:\.\.|\.git)(?:\/|$))[^\\\x00-\x1f]+$/,
    'must be a path from the top of the project, with forward slashes, that stays inside it',
  ),
);

export const pattern = v.pipe(word, v.regex(/^[^!\r\n][^\r\n]*$/, 'must be one line, and not start with "!"'));
