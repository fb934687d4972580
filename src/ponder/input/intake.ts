import { failed } from '../../base/errors.ts';
import { type Fields, isFields } from '../../base/json.ts';
import { didYouMean } from '../../base/suggest.ts';
import { plural } from '../../base/text.ts';
import { shown } from '../values.ts';
import { listed, some } from '../wording.ts';
import type { Entry, Place } from './entries.ts';

const MOST_PROBLEMS_SHOWN = 200;

export type Complain = (problems: string | string[]) => void;

/** Gathers all that is wrong with a batch of input, so that one reply can put it all right. */
export class Intake {
  readonly #noun: string;
  readonly #entries: Entry[];
  readonly #problems: (Place & { message: string; isSyntax: boolean })[] = [];
  /** Fields that were sent and not stored, each with the names that could have been meant. */
  readonly #ignored = new Map<string, string[]>();

  constructor(noun: string, entries: Entry[]) {
    this.#noun = noun;
    this.#entries = entries;
  }

  /** What `accept` makes of each entry that is an object. Throws, after trying them all, if any had a problem. */
  take<T>(accept: (value: Fields, complain: Complain) => T | null): T[] {
    const taken: T[] = [];
    this.#entries.forEach(({ value, fault, place }) => {
      const complain: Complain = (messages) => {
        if (!messages.length) return;
        for (const message of [messages].flat())
          this.#problems.push({ ...place(), message, isSyntax: fault !== undefined });
      };
      if (fault !== undefined) complain(`is not valid JSON: ${fault}.`);
      else if (!isFields(value)) complain(`it must be a JSON object (got ${shown(value)}).`);
      else {
        const result = accept(value, complain);
        if (result !== null) taken.push(result);
      }
    });
    if (this.#problems.length) throw this.#refusal();
    return taken;
  }

  /** Notes the fields of `value` that are not among `known`. */
  ignoreOthers(value: Fields, known: string[]): void {
    for (const name in value) if (!known.includes(name)) this.#ignored.set(name, known);
  }

  get warnings(): string[] {
    if (!this.#ignored.size) return [];
    const hints = [...this.#ignored].slice(0, 3).map(([name, known]) => didYouMean(name.slice(0, 100), known));
    return [
      `Ignored fields that are unknown, or the engine's to set: ${some([...this.#ignored.keys()].map(shown))}.${hints.join('')}`,
    ];
  }

  #refusal(): Error {
    const severalSources = this.#entries[0]?.place().source !== this.#entries.at(-1)?.place().source;
    const lines = this.#problems.map(({ source, line, item, message, isSyntax }) => {
      if (isSyntax) return `${source} line ${line} ${message}`;
      return `${this.#noun} line ${line}${severalSources ? ` of ${source}` : ''}${item ? `, item ${item}` : ''}: ${message}`;
    });
    const heading = `${plural(lines.length, 'problem')} in this ${this.#noun} batch, so nothing was applied.`;
    return failed('bad_input', `${heading}\n${listed(lines, MOST_PROBLEMS_SHOWN)}`).with({
      problems: this.#problems.map(({ isSyntax, ...problem }) => problem),
    });
  }
}
