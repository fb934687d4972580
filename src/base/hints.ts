import { escapeRegExp } from './text.ts';

/** Groups of short words, which tell which costly patterns are worth trying on a text. Each group has a bit. */
export class Hints {
  readonly #groups: RegExp[] = [];

  /** Returns the bit that `in` sets for a text that holds any of these words, or matches this short pattern. */
  add(words: string[] | RegExp): number {
    if (this.#groups.length === 32) throw new Error('There is no bit left for more hints');
    const group = Array.isArray(words) ? new RegExp(words.map(escapeRegExp).join('|')) : words;
    return 1 << (this.#groups.push(group) - 1);
  }

  in(text: string): number {
    let bits = 0;
    for (let index = 0; index < this.#groups.length; index++) if (this.#groups[index]?.test(text)) bits |= 1 << index;
    return bits;
  }
}
