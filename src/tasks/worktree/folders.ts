import { chmodSync, lstatSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../../base/errors.ts';
import { isMissing } from '../../base/files.ts';

function entryAt(path: string): ReturnType<typeof lstatSync> {
  try {
    return lstatSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Also true for a link that leads nowhere. */
export const isOccupied = (path: string): boolean => entryAt(path) !== undefined;

export const isLink = (path: string): boolean => entryAt(path)?.isSymbolicLink() ?? false;

export function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // It holds something, or has gone.
  }
}

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
}

/** Links are removed, never followed. Some build tools leave read-only folders. */
export function removeTree(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    if (codeOf(error) !== 'EACCES' || isLink(path)) throw error;
    makeWritable(path);
    rmSync(path, { recursive: true, force: true });
  }
}
