import { WINDOW_CHARACTERS as PIECE, textModule, windowOf } from './wasm.ts';

const LONGEST_WORD = 256;
/** No UTF-8 text holds this byte. */
const SEPARATOR = 0xff;

type Search = (text: string) => number;

const wordByWord =
  (groups: string[][]): Search =>
  (text) =>
    groups.reduce((bits, words, group) => (words.some((word) => text.includes(word)) ? bits | (1 << group) : bits), 0);

function allAtOnce(groups: string[][]): Search | null {
  const automaton = textModule();
  if (!automaton) return null;
  groups.forEach((words, group) => {
    const window = windowOf(automaton);
    let length = 0;
    for (const word of words) {
      length += window.write(word, length);
      window[length++] = SEPARATOR;
    }
    automaton.add(length, SEPARATOR, 1 << group);
  });
  automaton.link();

  const { scan } = automaton;
  const window = windowOf(automaton);
  return (text) => {
    if (text.length <= PIECE) return scan(window.write(text));
    let found = 0;
    for (let at = 0; at < text.length; at += PIECE - LONGEST_WORD)
      found |= scan(window.write(text.slice(at, at + PIECE)));
    return found;
  };
}

/**
 * Looks for many short words in one pass, to decide which costly patterns are worth trying on a text.
 * A regular expression with as many alternatives takes many times as long.
 */
export class Hints {
  readonly #groups: string[][] = [];
  #search: Search | undefined;

  /** Returns the bit that `in` sets for a text that holds any of these words. */
  add(words: string[]): number {
    if (this.#groups.length === 32) throw new Error('There is no bit left for more hints');
    this.#search = undefined;
    return 1 << (this.#groups.push(words) - 1);
  }

  in(text: string): number {
    this.#search ??= allAtOnce(this.#groups) ?? wordByWord(this.#groups);
    return this.#search(text);
  }
}

/** The hints of the redactor and of whatever reads the agent's replies, so that one pass over a reply serves them all. */
export const TEXT_HINTS = new Hints();
