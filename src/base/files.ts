import {
  closeSync,
  type Dirent,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { decodeText } from './encoding.ts';
import { codeOf, failed } from './errors.ts';

export const MIB = 1024 * 1024;

export const isMissing = (error: unknown): boolean => codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';

/** Creates a folder, and its parents, that only the user can enter. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Replaces a private file whole, or not at all. */
export function writeAtomic(path: string, content: string): void {
  makePrivateFolder(dirname(path));
  const temporary = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    const descriptor = openSync(temporary, 'wx', 0o600);
    try {
      writeFileSync(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** A text file's content, or null if there is no such file. */
export function readText(path: string, limit = 16 * MIB): string | null {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw failed('not_a_file', `${path} is not a file.`);
    if (stats.size > limit) throw failed('too_large', `${path} is larger than the limit of ${limit / MIB} MiB.`);
    return decodeText(readFileSync(path));
  } catch (error) {
    if (isMissing(error)) return null;
    throw error;
  }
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
