import {
  closeSync,
  type Dirent,
  fchmodSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { decodeText, encodingOf } from './encoding.ts';
import { codeOf, failed } from './errors.ts';

export const MIB = 1024 * 1024;

export const isMissing = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

/** Creates a folder, and its parents, that only the user can enter. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

interface WriteOptions {
  /** For a project's files. Any other is private to the user. */
  shared?: boolean;
  /** Exact permissions, in place of those for a new file. */
  mode?: number;
  /** It can be made again from another file, so it is not worth a wait for the disk. */
  derived?: boolean;
  /** Runs at the last moment before the file is replaced, and throws to leave it alone. */
  guard?(): void;
}

/** Replaces a file whole, or not at all. */
export function writeAtomic(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  const { shared = false, derived = false, mode, guard } = options;
  if (shared) mkdirSync(dirname(path), { recursive: true });
  else makePrivateFolder(dirname(path));
  const temporary = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    const descriptor = openSync(temporary, 'wx', shared ? 0o666 : 0o600);
    try {
      if (mode !== undefined) fchmodSync(descriptor, mode);
      writeFileSync(descriptor, content);
      if (!derived) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    guard?.();
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** The name of the file that `writeAtomic` was writing, if this is what it left when killed. */
export const temporaryFor = (name: string): string | undefined => /^(.*)\.\d+-[a-z0-9]+\.tmp$/.exec(name)?.[1];

/** Deletes what a killed `writeAtomic` left in a folder. Hold the lock that the folder's writers take. */
export function removeTemporaries(folder: string): void {
  for (const { name } of listFolder(folder)) if (temporaryFor(name)) rmSync(join(folder, name));
}

/** Lines as UTF-8, each with its line feed. */
export const linesBytes = (lines: string[]): Buffer => Buffer.from(lines.concat('').join('\n'));

interface AppendOptions extends Pick<WriteOptions, 'shared'> {
  /** Does not wait for the disk. */
  hurried?: boolean;
}

/** Adds whole lines in one write. A crash or an editor may have left the file without its last line end, or in UTF-16. */
export function appendLines(
  path: string,
  lines: string[],
  { shared = false, hurried = false }: AppendOptions = {},
): void {
  if (!shared) makePrivateFolder(dirname(path));
  const descriptor = openSync(path, 'a+', shared ? 0o666 : 0o600);
  try {
    const { size } = fstatSync(descriptor);
    const [start, end] = [Buffer.alloc(2), Buffer.from('\n')];
    readSync(descriptor, start, 0, 2, 0);
    if (size) readSync(descriptor, end, 0, 1, size - 1);
    if (encodingOf(start) !== 'utf-8') {
      writeAtomic(path, linesBytes([decodeText(readFileSync(path)).trimEnd(), ...lines]), { shared });
      return;
    }
    writeFileSync(descriptor, linesBytes(end[0] === 0x0a ? lines : ['', ...lines]));
    if (!hurried) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** A file's content, or null if there is no such file. */
export function readBytes(path: string, limit = 16 * MIB): Buffer | null {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return null;
    if (!stats.isFile()) throw failed('not_a_file', `${path} is not a file.`);
    if (stats.size > limit) throw failed('too_large', `${path} is larger than the limit of ${limit / MIB} MiB.`);
    return readFileSync(path);
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
}

/** A text file's content, or null if there is no such file. */
export function readText(path: string, limit?: number): string | null {
  const bytes = readBytes(path, limit);
  return bytes && decodeText(bytes);
}

/** For a file that only adds detail: anything that stops it being read gives null. */
export function readOptional(path: string): string | null {
  try {
    return readText(path);
  } catch {
    return null;
  }
}

/** A folder's entries; none if there is no such folder. */
export function listFolder(path: string): Dirent[] {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch (error) {
    if (isMissing(error)) return [];
    throw error;
  }
}

export async function readStream(stream: AsyncIterable<Uint8Array>, limit: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit) throw failed('too_large', `The input is larger than the limit of ${limit / MIB} MiB.`);
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}
