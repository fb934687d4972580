import { refused } from './errors.ts';
import { appendLines, MIB, readText, writeAtomic } from './files.ts';
import { fields, isFields, number, tryParse } from './json.ts';
import { withLock } from './lock.ts';
import { plural } from './text.ts';

/** A JSON Lines file whose every line carries its format's version as `v`. Write to it inside `locked`. */
export class AppendLog<Entry extends object> {
  readonly path: string;
  readonly #version: number;
  readonly #isEntry: (value: unknown) => value is Entry;

  constructor(path: string, version: number, isEntry: (value: unknown) => value is Entry) {
    this.path = path;
    this.#version = version;
    this.#isEntry = isEntry;
  }

  locked<T>(work: () => T | Promise<T>): Promise<T> {
    return withLock(`${this.path}.lock`, work);
  }

  /** A line that cannot be read stays in the file, and is named in `warnings`. */
  read(): { entries: Entry[]; warnings: string[] } {
    const lines = this.#lines();
    const damaged = lines.filter(({ entry }) => !entry);
    const warning = `Skipped ${plural(damaged.length, 'unreadable line')} of ${this.path}, first at line ${damaged[0]?.number}.`;
    return { entries: lines.flatMap(({ entry }) => entry ?? []), warnings: damaged.length ? [warning] : [] };
  }

  append(entries: Entry[]): void {
    appendLines(
      this.path,
      entries.map((entry) => JSON.stringify({ v: this.#version, ...entry })),
    );
  }

  /** Erases entries for good, at the person's request. Returns how many. */
  erase(unwanted: (entry: Entry) => boolean): number {
    return this.rewrite((entry) => (unwanted(entry) ? null : entry));
  }

  /** Replaces each entry with what `change` returns, or drops it for null. Returns how many changed. */
  rewrite(change: (entry: Entry, index: number) => Entry | null): number {
    let index = 0;
    let changed = 0;
    const texts = this.#lines().flatMap(({ text, entry }) => {
      const replacement = entry && change(entry, index++);
      if (replacement === entry) return `${text}\n`;
      changed++;
      return replacement ? `${JSON.stringify({ v: this.#version, ...replacement })}\n` : [];
    });
    if (changed) writeAtomic(this.path, texts.join(''));
    return changed;
  }

  #lines(): { text: string; number: number; entry: Entry | null }[] {
    return (readText(this.path, 256 * MIB) ?? '').split('\n').flatMap((text, index) => {
      if (!text.trim()) return [];
      const value = tryParse(text);
      requireFormat(this.path, number(fields(value).v), this.#version);
      return { text, number: index + 1, entry: isFields(value) && this.#isEntry(value) ? value : null };
    });
  }
}

/** Refuses a record that a later release wrote. */
export function requireFormat(path: string, found: number | undefined, known: number): void {
  if (found === undefined || found <= known) return;
  throw refused('newer_format', `${path} has format ${found}, and this reins reads up to ${known}. Upgrade reins.`);
}
