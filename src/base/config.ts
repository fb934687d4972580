import { join } from 'node:path';
import * as v from 'valibot';
import { failed, messageOf } from './errors.ts';
import { readText } from './files.ts';
import { fields } from './json.ts';
import { didYouMean } from './suggest.ts';

const TABLES = {
  homework: v.object(
    {
      repo: v.optional(v.string('must be text, such as "owner/name"')),
      lang: v.optional(v.picklist(['en', 'ko'], 'must be "en" or "ko"')),
    },
    'must be a table',
  ),
};

type Table = keyof typeof TABLES;

interface Settings<Name extends Table> {
  settings: v.InferOutput<(typeof TABLES)[Name]>;
  warnings: string[];
}

async function parseToml(path: string): Promise<Record<string, unknown>> {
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

/** One table of the project's `reins.toml`. The file is optional. */
export async function readSettings<Name extends Table>(root: string, name: Name): Promise<Settings<Name>> {
  const path = join(root, 'reins.toml');
  const table = (await parseToml(path))[name] ?? {};
  const result = v.safeParse(TABLES[name], table);
  if (!result.success) {
    const [issue] = result.issues;
    throw failed('bad_config', `${path}: ${[name, v.getDotPath(issue) ?? []].flat().join('.')} ${issue.message}.`);
  }
  const known = Object.keys(TABLES[name].entries);
  const unknown = Object.keys(fields(table)).filter((key) => !known.includes(key));
  return {
    settings: result.output,
    warnings: unknown.map((key) => `${path}: [${name}] has no setting "${key}".${didYouMean(key, known)}`),
  };
}
