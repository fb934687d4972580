import { existsSync } from 'node:fs';
import { join, posix, relative } from 'node:path';
import { realPath } from '../git/git.ts';
import type { Repository } from '../git/repository.ts';

type Kind = 'file' | 'folder' | 'link' | 'submodule' | 'sparse';

/** `opaque` is in a submodule or outside a sparse checkout, so there is nothing here to look into. */
type Found = { kind: 'file' | 'folder' | 'opaque'; path: string } | { kind: 'dead'; why: string };

const MODES: Record<string, Kind> = { '120000': 'link', '160000': 'submodule' };
const ENTRY = /^(\S) (\d{6}) \w+ \d\t(.*)$/s;
const OUTSIDE: Found = { kind: 'dead', why: 'leads out of the project' };

/** The project as a clone would have it. The disk alone would not tell: it has ignored files, and may ignore case. */
export class Tree {
  readonly #root: string;
  /** By composed path, as editors and file systems disagree on how to spell an accent. */
  readonly #tracked = new Map<string, { kind: Kind; path: string }>();
  readonly #untracked: string[] = [];
  #byLowerCase: Map<string, string> | undefined;

  constructor(repository: Repository) {
    this.#root = repository.root;
    for (const entry of repository.list(['ls-files', '-z', '-t', '--stage', '--others', '--exclude-standard'])) {
      const [, tag, mode = '', path] = ENTRY.exec(entry) ?? [];
      if (!path) this.#untracked.push(entry.slice(2));
      else this.#add(path, tag === 'S' ? 'sparse' : (MODES[mode] ?? 'file'));
    }
  }

  #add(path: string, kind: Kind): void {
    if (this.#tracked.has(path.normalize())) return;
    this.#tracked.set(path.normalize(), { kind, path });
    if (path !== '.') this.#add(posix.dirname(path), 'folder');
  }

  get paths(): string[] {
    return [...this.#tracked.keys()];
  }

  /** Those of the paths that Git has, or would add. */
  shared(paths: string[]): Set<string> {
    const untracked = new Set(this.#untracked);
    return new Set(paths.filter((path) => this.#tracked.has(path.normalize()) || untracked.has(path)));
  }

  /** `path` is normal, and from the top of the project. */
  find(path: string): Found {
    if (/^\.\.(?:\/|$)/.test(path)) return OUTSIDE;
    const file = join(this.#root, path);
    let nearest = path.normalize();
    while (nearest !== '.' && !this.#tracked.has(nearest)) nearest = posix.dirname(nearest);
    const entry = this.#tracked.get(nearest) ?? { kind: 'folder', path: '.' };
    if (entry.kind === 'submodule' || entry.kind === 'sparse') return { kind: 'opaque', path };
    if (entry.kind === 'link') {
      const real = relative(this.#root, realPath(file)) || '.';
      return real === path ? this.#absent(path) : this.find(real);
    }
    const isThere =
      nearest === path.normalize() && (entry.kind === 'folder' || existsSync(join(this.#root, entry.path)));
    return isThere ? { kind: entry.kind, path: entry.path } : this.#absent(path);
  }

  #absent(path: string): Found {
    const dead = (why: string): Found => ({ kind: 'dead', why });
    this.#byLowerCase ??= new Map(this.paths.map((known) => [known.toLowerCase(), known]));
    const other = this.#byLowerCase.get(path.normalize().toLowerCase());
    if (other && other !== path.normalize()) return dead(`differs in case from ${other}`);
    if (path.includes('\0') || !existsSync(join(this.#root, path)))
      return dead(`leads to ${path}, which does not exist`);
    return this.#untracked.some((name) => name === path || name.startsWith(`${path}/`))
      ? dead(`leads to ${path}, which others will not have until you "git add" it`)
      : dead(`leads to ${path}, which others do not have: Git ignores it, or it is an empty folder`);
  }
}
