import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { quietContext } from '../../src/cli/context.ts';
import type { HumanEvent } from '../../src/clients/events.ts';
import { eventsOf } from '../../src/history/events.ts';
import { withHistory } from '../../src/history/history.ts';
import { cleanEnv, REINS, runOnce } from '../measure.ts';

/** `NAME.messages.json`, `NAME.findings.json` or `NAME.rules.json`. */
export type LabelFile = 'messages' | 'findings' | 'rules';

/** A place as the labels write it: the start of a session's id, and a line. */
export const placeOf = ({ session, line }: { session: string; line: number }): string =>
  `${session.slice(0, 8)}:${line}`;

export interface Folders {
  labels: string;
  /** Has a home folder `NAME` for each history, and `NAME.json`, whose `project` is the project's folder. */
  histories: string;
  /** All that reins writes goes here. */
  scratch: string;
}

/** One real history with its labels. */
export class LabelledProject {
  readonly name: string;
  readonly #labels: string;
  readonly #home: string;
  readonly #cwd: string;
  readonly #env: Record<string, string>;
  readonly #answers = new Map<string, unknown>();
  #typed: Map<string, string> | undefined;

  constructor(name: string, { labels, histories, scratch }: Folders) {
    this.name = name;
    this.#labels = labels;
    this.#home = join(histories, name);
    this.#cwd = JSON.parse(readFileSync(join(histories, `${name}.json`), 'utf8')).project;
    const state = join(scratch, name);
    this.#env = { ...cleanEnv(this.#home), XDG_CACHE_HOME: join(state, 'cache'), REINS_HOME: join(state, 'data') };
  }

  /** Undefined if this history has no such labels. */
  labels<T>(kind: LabelFile): T | undefined {
    const file = join(this.#labels, `${this.name}.${kind}.json`);
    return existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as T) : undefined;
  }

  /** What the built program answers with `--json`. */
  run<T>(...args: string[]): T {
    const words = [process.execPath, REINS, ...args, '--json'];
    return JSON.parse(runOnce({ words, cwd: this.#cwd, env: this.#env }).stdout);
  }

  /** The same, where rows that ask the same share one run. */
  reins<T>(...args: string[]): T {
    const key = args.join(' ');
    if (!this.#answers.has(key)) this.#answers.set(key, this.run(...args));
    return this.#answers.get(key) as T;
  }

  /** The findings of every session, of any age. */
  findings<T>(): T[] {
    return this.reins<{ findings: T[] }>('homework', '--all-projects', '--days', '36500', '--dry-run').findings;
  }

  /** The queue after one `dream` over every session. */
  proposals<T>(): T[] {
    this.reins('dream', '--all-projects');
    return this.reins<{ proposals: T[] }>('review', 'list', '--all-projects').proposals;
  }

  /** The messages that reins takes as typed by a person, by place. */
  async typed(): Promise<Map<string, string>> {
    if (this.#typed) return this.#typed;
    this.reins('sessions', '--all-projects'); // The built program fills the index more quickly.
    const context = { ...quietContext(), cwd: this.#cwd, home: this.#home, env: this.#env };
    const sessions = await withHistory(context, (history) => history.sessions.filter(({ automated }) => !automated));
    this.#typed = new Map();
    for (const session of sessions) {
      const messages = (await eventsOf(session, ({ kind }) => kind === 'human')) as HumanEvent[];
      for (const { line, text } of messages) this.#typed.set(placeOf({ session: session.id, line }), text);
    }
    return this.#typed;
  }
}
