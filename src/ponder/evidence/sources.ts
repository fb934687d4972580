import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { isSystemError, ReinsError } from '../../base/errors.ts';
import { readText } from '../../base/files.ts';
import { realPath } from '../../base/git.ts';
import { shortHash } from '../../base/hash.ts';
import { isWithin } from '../../base/project.ts';

export type Source =
  { kind: 'file'; lines: string[] } | { kind: 'folder' | 'missing' | 'outside' | 'unreadable'; lines?: undefined };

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

  get(path: string): Source {
    const source = this.#read.get(path) ?? this.#open(path);
    this.#read.set(path, source);
    return source;
  }

  #open(path: string): Source {
    const real = this.locate(path);
    if (!real) return { kind: 'outside' };
    try {
      const text = readText(real);
      if (text === null) return path.includes('\\') ? this.get(path.replaceAll('\\', '/')) : { kind: 'missing' };
      const lines = text.split('\n');
      if (lines.length > 1 && lines.at(-1) === '') lines.pop();
      return { kind: 'file', lines };
    } catch (error) {
      if (isSystemError(error)) return { kind: 'unreadable' };
      if (!(error instanceof ReinsError)) throw error;
      return { kind: statSync(real).isDirectory() ? 'folder' : 'unreadable' };
    }
  }
}

/** What is remembered of some lines. Indentation and line ends are not part of it. */
export function imprint(lines: string[]): { hash: string; size: number } {
  const text = lines.map((line) => line.trim()).join('\n');
  return { hash: shortHash(text, 16), size: text.length };
}
