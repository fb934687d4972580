import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../base/context.ts';
import { readOptional } from '../../base/files.ts';
import { type Fields, fields, tryParse } from '../../base/json.ts';
import { foldersWith } from '../../base/programs.ts';
import { git } from '../../git/git.ts';

/** A project's files, for telling how it is built and checked. Nothing of the project is run. */
export class ProjectFolder {
  readonly #root: string;
  readonly #env: Env;

  constructor(root: string, env: Env) {
    this.#root = root;
    this.#env = env;
  }

  at(folder: string): ProjectFolder {
    return new ProjectFolder(join(this.#root, folder), this.#env);
  }

  has(path: string): boolean {
    return existsSync(join(this.#root, path));
  }

  /** Whether a new worktree will have the file too. */
  shares(path: string): boolean {
    return this.has(path) && git(['check-ignore', '--quiet', '--', path], this.#root, this.#env) === null;
  }

  /** Empty if there is no such file. */
  read(path: string): string {
    return readOptional(join(this.#root, path)) ?? '';
  }

  get manifest(): Fields {
    return fields(tryParse(this.read('package.json')));
  }

  /** The files that match these patterns of Git's, apart from ignored ones. */
  find(...patterns: string[]): string[] {
    const args = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...patterns];
    return git(args, this.#root, this.#env)?.split('\0').filter(Boolean) ?? [];
  }

  canRun(program: string): boolean {
    return foldersWith(program, this.#env).length > 0;
  }
}
