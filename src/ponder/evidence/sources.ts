import { statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { isSystemError, ReinsError } from '../../base/errors.ts';
import { isMissing, MIB, readText } from '../../base/files.ts';
import { realPath } from '../../git/git.ts';
import { isWithin } from '../../git/project.ts';

const LARGEST_SOURCE = 16 * MIB;

export class SourceFile {
  readonly kind = 'file';
  /** Without its last line end. */
  readonly text: string;
  readonly lines: string[];

  constructor(text: string) {
    this.text = text.endsWith('\n') ? text.slice(0, -1) : text;
    this.lines = this.text.split('\n');
  }

  /** Lines `from` to `to`, from 1; null if the file has not all of them. */
  excerpt(from: number, to: number): string | null {
    if (from < 1 || from > to || to > this.lines.length) return null;
    return this.lines.slice(from - 1, to).join('\n');
  }
}

interface Absent {
  kind: 'folder' | 'missing' | 'outside' | 'unreadable';
  text?: undefined;
  lines?: undefined;
}

export type Source = SourceFile | Absent;

/** The files of the subject, each read at most once. Nothing outside the project is opened. */
export class Sources {
  readonly root: string;
  readonly #read = new Map<string, Source>();

  constructor(root: string) {
    this.root = realPath(root);
  }

  /** The absolute path without links; null if it leaves the project. */
  locate(path: string): string | null {
    const real = realPath(resolve(this.root, path));
    return this.root === '/' || isWithin(real, this.root) ? real : null;
  }

  /** A path as it is written from the root, with forward slashes; null if it leaves the project. */
  fromRoot(path: string): string | null {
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

  #open(path: string): Source {
    try {
      const real = this.locate(path);
      if (real === null) return { kind: 'outside' };
      if (statSync(real).isDirectory()) return { kind: 'folder' };
      return new SourceFile(readText(real, LARGEST_SOURCE) ?? '');
    } catch (error) {
      if (isMissing(error)) return path.includes('\\') ? this.get(path.replaceAll('\\', '/')) : { kind: 'missing' };
      if (isSystemError(error) || error instanceof ReinsError) return { kind: 'unreadable' };
      throw error;
    }
  }
}
