import { resolve } from 'node:path';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { MIB, readStream, readText } from '../../base/files.ts';
import { oneLine } from '../../base/text.ts';
import { realPath } from '../../git/git.ts';
import { shown } from '../values.ts';
import { type Entry, lineAt, parseEntries } from './entries.ts';

const LARGEST_INPUT = 32 * MIB;
const MOST_ENTRIES = 100_000;

export interface Inputs {
  file?: string[];
  stdin: boolean;
}

export const hasInput = ({ file, stdin }: Inputs): boolean => file !== undefined || stdin;

/** Decoding puts U+FFFD in place of what it cannot read, and that would be stored as if it had been meant. */
function requireDecoded(text: string, source: string): string {
  const at = text.indexOf('\ufffd');
  if (at < 0) return text;
  throw failed('bad_encoding', `${source} line ${lineAt(text, at)} is not valid UTF-8 or UTF-16. Save it as UTF-8.`);
}

export function readNamedFile(path: string, cwd: string, limit = LARGEST_INPUT): string {
  const text = readText(resolve(cwd, path), limit);
  if (text === null) throw failed('no_such_file', `There is no file ${shown(path)}.`);
  return requireDecoded(text, oneLine(path));
}

async function readStandardInput({ stdin }: Context): Promise<string> {
  if (!stdin) throw failed('usage', 'Standard input is a terminal. Pipe the JSON in, or name a file with --file.');
  return requireDecoded(await readStream(stdin, LARGEST_INPUT), 'standard input');
}

/** The entries of every input in turn. A file that is named twice is read once. */
export async function readEntries(inputs: Inputs, key: string, context: Context): Promise<Entry[]> {
  if (!hasInput(inputs)) throw failed('usage', `Give the ${key} with --file FILE or --stdin.`);
  const names = [...(inputs.file ?? []), ...(inputs.stdin ? ['-'] : [])];
  const distinct = new Map(
    names.map((name) =>
      name === '-' || name === '/dev/stdin' ? ['-', '-'] : [realPath(resolve(context.cwd, name)), name],
    ),
  );
  let entries: Entry[] = [];
  let size = 0;
  for (const name of distinct.values()) {
    const text = name === '-' ? await readStandardInput(context) : readNamedFile(name, context.cwd);
    size += text.length;
    if (size > LARGEST_INPUT)
      throw failed('too_large', `The input is larger than the limit of ${LARGEST_INPUT / MIB} MiB.`);
    entries = entries.concat(parseEntries(text, key, name === '-' ? 'standard input' : oneLine(name)));
    if (entries.length > MOST_ENTRIES)
      throw failed('too_large', `The input has more than the limit of ${MOST_ENTRIES} entries.`);
  }
  return entries;
}
