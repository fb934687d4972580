import { type Dirent, statSync } from 'node:fs';
import { sep } from 'node:path';
import { messageOf } from '../base/errors.ts';
import { listFolder } from '../base/files.ts';
import type { Source } from './client.ts';
import type { ClientName } from './names.ts';

/** Collects one client's sources, and remembers where it looked and what was in the way. */
export class Finder {
  readonly client: ClientName;
  readonly sources: Source[] = [];
  readonly lookedIn: string[] = [];
  readonly unreadable: { file: string; detail: string }[] = [];
  readonly #onSource: ((source: Source) => void) | undefined;

  constructor(client: ClientName, onSource?: (source: Source) => void) {
    this.client = client;
    this.#onSource = onSource;
  }

  add(source: Source): void {
    this.sources.push(source);
    this.#onSource?.(source);
  }

  /** Notes a failure at `file` and carries on. */
  attempt<T>(file: string, work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      this.unreadable.push({ file, detail: messageOf(error).split(', ')[0] ?? '' });
      return undefined;
    }
  }

  list(folder: string): Dirent[] {
    return this.attempt(folder, () => listFolder(folder)) ?? [];
  }

  /** The paths in `folder` that may be folders. */
  foldersIn(folder: string): string[] {
    return this.list(folder).flatMap((entry) => (entry.isFile() ? [] : folder + sep + entry.name));
  }

  /** Adds each file whose name matches, down to `depth` folders below `folder`. */
  addFiles(folder: string, name: RegExp, depth: number, ignoredFolders?: RegExp): void {
    for (const entry of this.list(folder)) {
      const path = folder + sep + entry.name;
      if (name.test(entry.name)) this.attempt(path, () => this.#addFile(path));
      else if (depth > 0 && !entry.isFile() && !ignoredFolders?.test(entry.name)) {
        this.addFiles(path, name, depth - 1, ignoredFolders);
      }
    }
  }

  #addFile(file: string): void {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error('not a regular file');
    const { size, mtimeMs, ctimeMs } = stats;
    const stamp = `${size}:${mtimeMs}:${ctimeMs}`;
    this.add({ client: this.client, file, member: '', stamp, bytes: size, modified: mtimeMs });
  }
}
