import { rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as v from 'valibot';
import { requireFormat } from './append-log.ts';
import { codeOf, refused } from './errors.ts';
import { listFolder, readText, writeAtomic } from './files.ts';
import { fields, number, tryParse } from './json.ts';

/** One kind of record that is a single JSON object in a file, with its format's version as `v`. */
export class StateFile<Schema extends v.GenericSchema<object>> {
  readonly #schema: Schema;
  readonly #version: number;
  readonly #disposable: boolean;

  /** A damaged record stops the command, unless it is `disposable`: then it counts as missing. */
  constructor(schema: Schema, { version = 1, disposable = false } = {}) {
    this.#schema = schema;
    this.#version = version;
    this.#disposable = disposable;
  }

  read(path: string): v.InferOutput<Schema> | null {
    const text = readText(path);
    if (text === null) return null;
    const value = tryParse(text);
    requireFormat(path, number(fields(value).v), this.#version);
    const result = v.safeParse(this.#schema, value);
    if (result.success) return result.output;
    if (this.#disposable) return null;
    throw refused('damaged_record', `${path} is damaged, and reins will not guess what it said. Repair or delete it.`);
  }

  write(path: string, record: v.InferOutput<Schema>): void {
    removeAbandoned(dirname(path));
    writeAtomic(path, `${JSON.stringify({ v: this.#version, ...record })}\n`);
  }

  /** Every record in a folder. */
  all(folder: string): v.InferOutput<Schema>[] {
    return recordsIn(folder).flatMap((path) => this.read(path) ?? []);
  }
}

const recordsIn = (folder: string): string[] =>
  listFolder(folder).flatMap(({ name }) => (name.endsWith('.json') ? join(folder, name) : []));

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

/** Deletes what killed writers left. No one lock covers these folders, so a temporary file's name says whose it is. */
export function removeAbandoned(folder: string): void {
  for (const { name } of listFolder(folder)) {
    const writer = /\.(\d+)-[a-z0-9]+\.tmp$/.exec(name)?.[1];
    if (writer && !isRunning(Number(writer))) removeRecord(join(folder, name));
  }
}

export const removeRecord = (path: string): void => rmSync(path, { force: true });

/** Deletes all but the most recently written records of a folder. */
export function keepNewest(folder: string, count: number): void {
  const paths = recordsIn(folder);
  if (paths.length <= count) return;
  const dated = paths.map((path) => ({ path, time: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
  for (const { path } of dated.sort((a, b) => b.time - a.time).slice(count)) removeRecord(path);
}

/** A full object name. Records are read back into Git's arguments, so nothing else may pass. */
export const objectName = v.pipe(v.string(), v.regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/));
