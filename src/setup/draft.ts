import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { decodeText } from '../base/encoding.ts';
import { codeOf, failed } from '../base/errors.ts';
import { exactText, lineEndOf } from '../base/exact-text.ts';
import { isMissing, MIB, readBytes } from '../base/files.ts';
import { pathIn } from '../base/locations.ts';
import { isWithin } from '../git/project.ts';
import type { Scope } from './scope.ts';

/** Claude Code's `.claude.json` grows to many megabytes. */
export const FILE_LIMIT = 64 * MIB;

export interface Why {
  /** A few words for the person. */
  what: string;
  /** It stays on this machine, so a clone that lacks it has not drifted. */
  local?: boolean;
  /** Bookkeeping, which is never drift. */
  incidental?: boolean;
  /** For a new file. */
  mode?: number;
  /** The folder that stands for it in a listing. */
  group?: string;
  /** For a file outside the scope: the folder that stays when those below it are left empty. */
  outside?: string;
}

export interface Change extends Why {
  /** As it was asked for: from the project's top, or absolute. */
  path: string;
  /** Where the bytes are, after any symbolic links. */
  file: string;
  /** Null where there is no file. */
  before: Buffer | null;
  after: Buffer | null;
}

export const sameBytes = (a: Buffer | null, b: Buffer | null): boolean => (a && b ? a.equals(b) : a === b);

/** Follows links even where the file at their end does not exist yet. */
function landing(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (codeOf(error) === 'ELOOP') throw failed('bad_link', `${path} is a symbolic link that leads back to itself.`);
    if (!isMissing(error)) throw error;
  }
  const file = join(landing(dirname(path)), basename(path));
  const isLink =
    existsSync(dirname(file)) &&
    lstatSync(dirname(file)).isDirectory() &&
    lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? landing(resolve(dirname(file), readlinkSync(file))) : file;
}

/** The files of a scope as they would be after some changes. Nothing here touches the disk but to read. */
export class Draft {
  readonly scope: Scope;
  readonly warnings: string[] = [];
  /** In the order in which they are safe to make. */
  readonly changes: Change[] = [];
  readonly #files = new Map<string, string>();
  readonly #contents = new Map<string, Buffer | null>();

  constructor(scope: Scope) {
    this.scope = scope;
  }

  /** Every file that was looked at. */
  get seen(): string[] {
    return [...this.#contents.keys()];
  }

  locate(path: string): string {
    const file = this.#files.get(path) ?? landing(resolve(this.scope.base, path));
    this.#files.set(path, file);
    return file;
  }

  /** The path by which Git knows it. */
  tracked(path: string): string {
    return pathIn(this.scope.base, this.locate(path));
  }

  /** A repository comes from other people, so its links are not followed out of it, or into `.git`. */
  reaches(path: string): boolean {
    const { checkout } = this.scope;
    if (!checkout) return true;
    return isWithin(this.locate(path), checkout.root) && !/(?:^|\/)\.git(?:\/|$)/i.test(this.tracked(path));
  }

  /** The same, with a warning if not. */
  admits(path: string): boolean {
    if (this.reaches(path)) return true;
    this.warn(`${path} links to a place outside the project, so reins leaves it alone.`);
    return false;
  }

  warn(warning: string): void {
    if (!this.warnings.includes(warning)) this.warnings.push(warning);
  }

  bytes(path: string): Buffer | null {
    if (!this.reaches(path)) return null;
    const file = this.locate(path);
    if (!this.#contents.has(file)) this.#contents.set(file, readBytes(file, FILE_LIMIT));
    return this.#contents.get(file) ?? null;
  }

  /** For reading: with line feeds. */
  text(path: string): string | null {
    const bytes = this.bytes(path);
    return bytes && decodeText(bytes);
  }

  /** For editing: with its own line ends. */
  exact(path: string): string | null {
    const bytes = this.bytes(path);
    return bytes && exactText(bytes).text;
  }

  write(path: string, after: Buffer | null, why: Why): void {
    const before = this.bytes(path);
    if (sameBytes(before, after) || !this.admits(path)) return;
    const file = this.locate(path);
    this.#contents.set(file, after);
    this.changes.push({ ...why, path, file, before, after });
  }

  /** For a file of reins's own whose place no repository can choose: in Git's directory, or in a client's home. */
  writeOutside(path: string, after: Buffer | null, why: Why & { outside: string }): void {
    const file = resolve(path);
    const before = readBytes(file, FILE_LIMIT);
    this.#contents.set(file, after);
    if (!sameBytes(before, after)) this.changes.push({ ...why, path, file, before, after });
  }

  /** Writes what `exact` gave, once edited, in the file's own encoding. */
  edit(path: string, text: string | null, why: Why): void {
    const { encode } = exactText(this.bytes(path) ?? Buffer.alloc(0));
    this.write(path, text === null ? null : encode(text), why);
  }

  /** Writes a whole text, with the line ends that the file has: Git may have converted them. */
  replace(path: string, text: string, why: Why): void {
    if (this.text(path) !== text) this.edit(path, text.replaceAll('\n', lineEndOf(this.exact(path) ?? '')), why);
  }
}
