import { join } from 'node:path';
import * as v from 'valibot';
import { failed, messageOf, refused } from '../base/errors.ts';
import { readText } from '../base/files.ts';
import { type Fields, fields, isFields } from '../base/json.ts';
import { didYouMean } from '../base/suggest.ts';
import { COLLECTIONS, CONFIG_VERSION, TABLES } from './schema.ts';

type Table = keyof typeof TABLES;
type Collection = keyof typeof COLLECTIONS;

interface Settings<Name extends Table> {
  settings: v.InferOutput<(typeof TABLES)[Name]>;
  warnings: string[];
}

export type Config = { [Name in Table]: Settings<Name>['settings'] } & {
  [Name in Collection]: Record<string, v.InferOutput<(typeof COLLECTIONS)[Name]>>;
};

const TOP_LEVEL = ['version', ...Object.keys(TABLES), ...Object.keys(COLLECTIONS)];

/** A fault is thrown as `kind`, with the file and the line. */
export async function parseToml(source: string, path: string, kind = 'bad_config'): Promise<Fields> {
  const { parse, TomlError } = await import('smol-toml');
  try {
    return parse(source, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    const place = error instanceof TomlError ? `${path}:${error.line}` : path;
    throw failed(kind, `${place}: ${messageOf(error).split('\n')[0]}`);
  }
}

export const configPath = (root: string): string => join(root, 'reins.toml');

/** The ways in which one schema holds others. */
interface Nesting {
  wrapped?: object;
  getter?(value: unknown): object;
  value?: object;
  entries?: Record<string, object>;
}

/** A sentence for each key, at any depth, that the schema does not have. */
function unknownKeys(schema: object, given: unknown, name: string): string[] {
  const { wrapped, getter, value, entries } = schema as Nesting;
  const inner = wrapped ?? getter?.(given);
  if (inner) return unknownKeys(inner, given, name);
  return Object.entries(fields(given)).flatMap(([key, item]) => {
    const member = entries && Object.hasOwn(entries, key) ? entries[key] : value;
    if (member) return unknownKeys(member, item, `${name}.${key}`);
    return entries ? `[${name}] has no setting "${key}".${didYouMean(key.toLowerCase(), Object.keys(entries))}` : [];
  });
}

/** Checks the parts of one reins.toml, and collects what has no effect. */
class Reading {
  readonly warnings: string[] = [];
  readonly #document: Fields;
  readonly #path: string;

  constructor(document: Fields, path: string) {
    this.#document = document;
    this.#path = path;
    const { version = CONFIG_VERSION } = document;
    if (!Number.isInteger(version) || Number(version) < 1)
      throw failed('bad_config', `${path}: version must be a whole number, such as ${CONFIG_VERSION}.`);
    if (Number(version) > CONFIG_VERSION)
      throw refused(
        'newer_format',
        `${path} has version ${version}, and this reins reads up to ${CONFIG_VERSION}. Upgrade reins.`,
      );
  }

  table<Name extends Table>(name: Name): Settings<Name>['settings'] {
    return this.#checked(TABLES[name], this.#fields(name), name);
  }

  collection(name: Collection): Fields {
    const entries = Object.entries(this.#fields(name));
    return Object.fromEntries(
      entries.map(([key, value]) => [key, this.#checked(COLLECTIONS[name], value, `${name}.${key}`)]),
    );
  }

  /** Names the top-level keys that look meant for one of `tables`, and with `all` the other unknown ones too. */
  strays(tables: string[], all: boolean): void {
    for (const key of Object.keys(this.#document).filter((name) => !TOP_LEVEL.includes(name))) {
      const home = tables.find((name) => name in TABLES && Object.hasOwn(TABLES[name as Table].entries, key));
      const suggestion = didYouMean(key.toLowerCase(), tables);
      const what = isFields(this.#document[key]) ? `table [${key}]` : `setting "${key}"`;
      if (home) this.#warn(`"${key}" is ignored, because it is not under [${home}].`);
      else if (suggestion || all) this.#warn(`there is no ${what}.${suggestion}`);
    }
  }

  #warn(warning: string): void {
    this.warnings.push(`${this.#path}: ${warning}`);
  }

  #fields(name: string): Fields {
    const table = this.#document[name] ?? {};
    if (!isFields(table)) throw failed('bad_config', `${this.#path}: ${name} must be a table, written [${name}].`);
    return table;
  }

  #checked<Schema extends v.GenericSchema>(schema: Schema, value: unknown, name: string): v.InferOutput<Schema> {
    const unknown = unknownKeys(schema, value, name);
    const result = v.safeParse(schema, value);
    if (!result.success) {
      const [issue] = result.issues;
      const keys = (issue.path ?? []).flatMap(({ key }) => (typeof key === 'string' ? key : []));
      // A missing key is the fault of its table.
      const place = [name, ...(issue.input === undefined ? keys.slice(0, -1) : keys)].join('.');
      throw failed('bad_config', [`${this.#path}: ${place} ${issue.message}.`, ...unknown].join(' '));
    }
    for (const warning of unknown) this.#warn(warning);
    return result.output;
  }
}

const read = async (source: string | null, path: string): Promise<Reading> =>
  new Reading(source ? await parseToml(source, path) : {}, path);

/** One table of the project's `reins.toml`. The file is optional. */
export async function readSettings<Name extends Table>(
  root: string,
  name: Name,
  source = readText(configPath(root)),
): Promise<Settings<Name>> {
  const reading = await read(source, configPath(root));
  const settings = reading.table(name);
  reading.strays([name], false);
  return { settings, warnings: reading.warnings };
}

/** All of a `reins.toml`, from its text. */
export async function parseConfig(
  source: string | null,
  path: string,
): Promise<{ config: Config; warnings: string[] }> {
  const reading = await read(source, path);
  const parts = [
    ...Object.keys(TABLES).map((name) => [name, reading.table(name as Table)]),
    ...Object.keys(COLLECTIONS).map((name) => [name, reading.collection(name as Collection)]),
  ];
  reading.strays(TOP_LEVEL, true);
  return { config: Object.fromEntries(parts) as Config, warnings: reading.warnings };
}
