import { posix } from 'node:path';
import type { Repository } from '../../../git/repository.ts';

/** Paths in one command line. */
const BATCH = 200;

export interface ChangedFile {
  path: string;
  kind: 'added' | 'modified' | 'deleted';
  binary: boolean;
  insertions: number;
  deletions: number;
  /** Git's names for its content before and after, and its mode after. */
  from: string;
  to: string;
  mode: string;
}

interface Lines {
  added: string[];
  removed: string[];
}

const KINDS: Record<string, ChangedFile['kind']> = { A: 'added', D: 'deleted' };
const DIFF = ['diff-tree', '-r', '--no-renames', '--ignore-submodules=none'];

/** What a commit changes from its merge base. Git is asked for the costly parts only when a filter wants them. */
export class Change {
  readonly base: string;
  readonly commit: string;
  readonly files: ChangedFile[];
  readonly #repository: Repository;
  readonly #lines = new Map<string, Lines>();
  #folders: Map<string, string[]> | undefined;
  readonly #isRelated: boolean;

  /** With no merge base, `trunk` stands in for it. */
  constructor(repository: Repository, base: string | null, trunk: string, commit: string) {
    this.#repository = repository;
    this.#isRelated = base !== null;
    this.base = base ?? trunk;
    this.commit = commit;
    // Two entries for each file, and then its counts.
    const entries = repository.list([...DIFF, '-z', '--raw', '--numstat', this.base, commit]);
    const count = entries.length / 3;
    this.files = entries.slice(count * 2).map((counts, index): ChangedFile => {
      const [, mode = '', from = '', to = '', status = ''] = (entries[index * 2] as string).split(' ');
      const [added, removed] = counts.split('\t');
      return {
        path: entries[index * 2 + 1] as string,
        kind: KINDS[status] ?? 'modified',
        binary: added === '-',
        insertions: Number(added) || 0,
        deletions: Number(removed) || 0,
        from,
        to,
        mode,
      };
    });
  }

  /** Merges are left out, so that taking in the trunk adds none. */
  commits(): number {
    const range = this.#isRelated ? `${this.base}..${this.commit}` : this.commit;
    return Number(this.#repository.run(['rev-list', '--count', '--no-merges', range, '--']));
  }

  /** The names of the files that were in a folder before the change. Undefined if there was no such folder. */
  namesBefore(folder: string): string[] | undefined {
    if (!this.#folders) {
      this.#folders = new Map([['.', []]]);
      for (const path of this.#repository.list(['ls-tree', '-r', '-z', '--name-only', '--full-tree', this.base])) {
        for (let above = posix.dirname(path); !this.#folders.has(above); above = posix.dirname(above))
          this.#folders.set(above, []);
        this.#folders.get(posix.dirname(path))?.push(posix.basename(path));
      }
    }
    return this.#folders.get(folder);
  }

  /** Those of `files` that gain or lose a line with one of these texts in it. */
  containing(files: ChangedFile[], side: keyof Lines, texts: string[]): ChangedFile[] {
    const unread = files.filter(({ from, to }) => from !== to && !this.#lines.has(`${from}..${to}`));
    for (let at = 0; at < unread.length; at += BATCH) this.#read(unread.slice(at, at + BATCH));
    const wanted = texts.map((text) => text.normalize());
    return files.filter(({ from, to }) => {
      const none = '0'.repeat(to.length);
      // Git shows a file that became a link, or the reverse, as a deletion and an addition.
      const lines =
        this.#lines.get(`${from}..${to}`) ?? this.#lines.get(side === 'added' ? `${none}..${to}` : `${from}..${none}`);
      return lines?.[side].some((line) => wanted.some((text) => line.includes(text)));
    });
  }

  #read(files: ChangedFile[]): void {
    // With --text, no attribute can hide a line. Without its zero bytes, UTF-16 matches plain ASCII.
    const options = ['-p', '-U0', '--text', '--full-index', '--no-ext-diff', '--no-textconv', this.base, this.commit];
    const paths = files.map(({ path }) => path);
    const patch = this.#repository.run(['--literal-pathspecs', ...DIFF, ...options, '--', ...paths]);
    for (const section of `\n${patch}`.split('\ndiff --git ')) {
      const key = /\nindex (\w+\.\.\w+)/.exec(section)?.[1];
      const start = section.indexOf('\n@@');
      const lines = start < 0 ? [] : section.slice(start).replaceAll('\0', '').normalize().split('\n');
      const marked = (sign: string): string[] => lines.flatMap((line) => (line[0] === sign ? line.slice(1) : []));
      if (key) this.#lines.set(key, { added: marked('+'), removed: marked('-') });
    }
  }
}
