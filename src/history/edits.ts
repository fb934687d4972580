import { join, win32 } from 'node:path';
import { detached } from '../base/text.ts';
import type { SessionEvent, ToolEvent } from '../clients/events.ts';
import type { Digest, Digester } from './digest.ts';

/** A file that an agent edited between two messages of the person. */
export interface Edited {
  at: number;
  /** Absolute, if the transcript says where the agent was. */
  path: string;
  /** The transcript's lines that hold the edits. */
  lines: number[];
  /** The lines of the person's messages before and after; `until` is null in the last turn. */
  after: number;
  until: number | null;
}

export const changedFiles = (event: SessionEvent): event is ToolEvent =>
  event.kind === 'tool' && event.action === 'edit' && (event.outcome === 'ok' || event.outcome === 'unknown');

export const editedPath = (path: string, cwd: string | undefined): string =>
  cwd && !win32.isAbsolute(path) ? join(cwd, path) : path;

/** It keeps no text, because it runs on every first read. Whoever needs the text reads those few sessions again. */
class Edits implements Digester<Edited> {
  readonly #all: Edited[] = [];
  readonly #ofTurn = new Map<string, Edited>();
  #at = -1;
  #after = 0;

  push(event: SessionEvent): void {
    this.#at++;
    if (changedFiles(event)) this.#note(event);
    else if (event.kind === 'human') {
      this.#after = event.line;
      if (!this.#ofTurn.size) return;
      for (const edited of this.#ofTurn.values()) edited.until = event.line;
      this.#ofTurn.clear();
    }
  }

  #note({ paths = [], cwd, line }: ToolEvent): void {
    for (const name of paths) {
      const path = editedPath(name, cwd);
      const known = this.#ofTurn.get(path);
      if (known) {
        known.at = this.#at;
        known.lines.push(line);
        continue;
      }
      const edited = { at: this.#at, path: detached(path), lines: [line], after: this.#after, until: null };
      this.#ofTurn.set(edited.path, edited);
      this.#all.push(edited);
    }
  }

  finish(): Edited[] {
    return this.#all;
  }
}

export const editsDigest: Digest<Edited> = { name: 'edits', start: () => new Edits() };
