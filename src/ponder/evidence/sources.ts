import { lstatSync, type Stats, statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { isSystemError, ReinsError } from '../../base/errors.ts';
import { isMissing, MIB } from '../../base/files.ts';
import { realPath } from '../../git/git.ts';
import { isWithin } from '../../git/project.ts';
import { readSized } from '../store/documents.ts';

const LARGEST_SOURCE = 16 * MIB;
/** The coarsest clock of a file system in use. A file changed more recently could change again and look the same. */
const SETTLED_MS = 2000;

const PLAIN_PATH = /^\w[\w.-]*(?:\/\w[\w.-]*)*$/;

export class SourceFile {
  readonly kind = 'file';
  /** Without its last line end. */
  readonly text: string;
  /** What `Sources.stampOf` gave when it was read; null if it had only just been changed. */
  readonly stamp: string | null;
  #lines: string[] | undefined;
  /** Where each line starts, as far as has been asked. */
  readonly #starts = [0];

  constructor(text: string, stamp: string | null) {
    this.text = text.endsWith('\n') ? text.slice(0, -1) : text;
    this.stamp = stamp;
  }

  get lines(): string[] {
    this.#lines ??= this.text.split('\n');
    return this.#lines;
  }

  /** Lines `from` to `to`, from 1; null if it has not all of them. Splitting every cited file would keep the collector busy. */
  excerpt(from: number, to: number): string | null {
    const starts = this.#starts;
    const { text } = this;
    for (let at = starts.at(-1) as number; starts.length <= to && at <= text.length; starts.push(at))
      at = text.indexOf('\n', at) + 1 || text.length + 1;
    const end = starts[to];
    return from < 1 || from > to || end === undefined ? null : text.slice(starts[from - 1], end - 1);
  }
}

type Absent = { kind: 'folder' | 'missing' | 'outside' | 'unreadable' } & Partial<
  Record<'text' | 'lines' | 'stamp', undefined>
>;

export type Source = SourceFile | Absent;

/** No program can set a file's change time back, and a copy of the file has another. */
const stampFrom = ({ size, ctimeMs }: Stats): string => `${size}@${ctimeMs}`;

/** The files of the subject, each read at most once. Nothing outside the project is opened. */
export class Sources {
  readonly root: string;
  readonly #read = new Map<string, Source>();
  readonly #stamps = new Map<string, string | undefined>();
  readonly #folders = new Map<string, string | null>();

  constructor(root: string) {
    this.root = realPath(root);
  }

  /** The absolute path without links; null if it leaves the project. */
  locate(path: string): string | null {
    const real = realPath(resolve(this.root, path));
    return this.#holds(real) ? real : null;
  }

  /** A path as it is written from the root, with forward slashes; null if it leaves the project. */
  fromRoot(path: string): string | null {
    if (PLAIN_PATH.test(path)) return path;
    const real = this.locate(path.replaceAll('\\', '/'));
    return real && relative(this.root, real).split(sep).join('/');
  }

  get(path: string): Source {
    let source = this.#read.get(path);
    if (source) return source;
    source = this.#open(path);
    this.#read.set(path, source);
    return source;
  }

  /** While this stays the same, the file has not been written to, and need not be read. Git relies on the same. */
  stampOf(path: string): string | undefined {
    if (!this.#stamps.has(path)) {
      try {
        this.#stamps.set(path, stampFrom(statSync(`${this.root}${sep}${path}`)));
      } catch {
        this.#stamps.set(path, undefined); // Reading it will say what is wrong.
      }
    }
    return this.#stamps.get(path);
  }

  #holds(real: string): boolean {
    return this.root === '/' || isWithin(real, this.root);
  }

  #folderOf(named: string): string | null {
    if (!this.#folders.has(named)) this.#folders.set(named, this.locate(named));
    return this.#folders.get(named) ?? null;
  }

  /** As `locate` and then `stat`, but the links of each folder are followed once. */
  #inspect(path: string): [real: string, stats: Stats] | null {
    const absolute = sep === '/' && PLAIN_PATH.test(path) ? `${this.root}/${path}` : resolve(this.root, path);
    const cut = absolute.lastIndexOf(sep);
    const folder = this.#folderOf(absolute.slice(0, cut + 1));
    const file = `${folder}${absolute.slice(cut)}`;
    const stats = folder === null ? null : lstatSync(file);
    if (stats && !stats.isSymbolicLink()) return [file, stats];
    const real = this.locate(path);
    return real === null ? null : [real, statSync(real)];
  }

  #open(path: string): Source {
    try {
      const found = this.#inspect(path);
      if (!found) return { kind: 'outside' };
      const [real, stats] = found;
      if (stats.isDirectory()) return { kind: 'folder' };
      const stamp = Date.now() - stats.ctimeMs > SETTLED_MS ? stampFrom(stats) : null;
      return new SourceFile(readSized(real, stats, LARGEST_SOURCE), stamp);
    } catch (error) {
      if (isMissing(error)) return path.includes('\\') ? this.get(path.replaceAll('\\', '/')) : { kind: 'missing' };
      if (isSystemError(error) || error instanceof ReinsError) return { kind: 'unreadable' };
      throw error;
    }
  }
}
