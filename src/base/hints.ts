import { escapeRegExp } from './text.ts';

/** Groups of short words, which tell which costly patterns are worth trying on a text. Each group has a bit. */
export class Hints {
  readonly #groups: RegExp[] = [];

  /** Returns the bit that `in` sets for a text that holds any of these words. */
  add(words: string[]): number {
    if (this.#groups.length === 32) throw new Error('There is no bit left for more hints');
    return 1 << (this.#groups.push(new RegExp(words.map(escapeRegExp).join('|'))) - 1);
  }

  in(text: string): number {
    return this.#groups.reduce((bits, group, index) => (group.test(text) ? bits | (1 << index) : bits), 0);
  }
}
