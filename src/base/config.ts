import { join } from 'node:path';
import * as v from 'valibot';
import { failed, messageOf } from './errors.ts';
import { readText } from './files.ts';
import { type Fields, isFields } from './json.ts';
import { didYouMean } from './suggest.ts';

const TABLES = {
  homework: v.object({
    repo: v.optional(v.string('must be text, such as "owner/name"')),
    lang: v.optional(v.picklist(['en', 'ko'], 'must be "en" or "ko"')),
  }),
};

type Table = keyof typeof TABLES;

interface Settings<Name extends Table> {
  settings: v.InferOutput<(typeof TABLES)[Name]>;
  warnings: string[];
}

async function parseToml(path: string): Promise<Fields> {
  const source = readText(path);
  if (source === null) return {};
  const { parse, TomlError } = await import('smol-toml');
  try {
    return parse(source);
  } catch (error) {
    const place = error instanceof TomlError ? `${path}:${error.line}` : path;
    throw failed('bad_config', `${place}: ${messageOf(error).split('\n')[0]}`);
  }
}

export const configPath = (root: string): string => join(root, 'reins.toml');

/** Other top-level names may belong to a later release, so only those that look meant for this table are named. */
function misplaced(document: Fields, name: Table, known: string[]): string[] {
  return Object.keys(document).flatMap((key) => {
    if (known.includes(key)) return `"${key}" is ignored, because it is not under [${name}].`;
    const suggestion = Object.hasOwn(TABLES, key) ? '' : didYouMean(key.toLowerCase(), [name]);
    return suggestion ? `there is no table [${key}].${suggestion}` : [];
  });
}

/** One table of the project's `reins.toml`. The file is optional. */
export async function readSettings<Name extends Table>(root: string, name: Name): Promise<Settings<Name>> {
  const path = configPath(root);
  const document = await parseToml(path);
  const table = document[name] ?? {};
  if (!isFields(table)) throw failed('bad_config', `${path}: ${name} must be a table, written [${name}].`);
  const result = v.safeParse(TABLES[name], table);
  if (!result.success) {
    const [issue] = result.issues;
    throw failed('bad_config', `${path}: ${name}.${v.getDotPath(issue)} ${issue.message}.`);
  }
  const known = Object.keys(TABLES[name].entries);
  const unknown = Object.keys(table)
    .filter((key) => !known.includes(key))
    .map((key) => `[${name}] has no setting "${key}".${didYouMean(key.toLowerCase(), known)}`);
  return {
    settings: result.output,
    warnings: [...unknown, ...misplaced(document, name, known)].map((warning) => `${path}: ${warning}`),
  };
}
