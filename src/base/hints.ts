const ROW = 256;
const scratch = Buffer.allocUnsafeSlow(48 * 1024);

/**
 * Looks for many short words in one pass (Aho-Corasick), to decide which costly patterns are worth trying on a text.
 * A regular expression with as many alternatives takes several times as long.
 */
export class Hints {
  readonly #groups: string[][] = [];
  /** For each state, a row with the state that each byte leads to. */
  #moves: Uint16Array | undefined;
  /** For each state, the bits of the words that end there. */
  #ends = new Int32Array(0);

  /** Returns the bit that `in` sets for a text that holds any of these words. */
  add(words: string[]): number {
    if (this.#groups.length === 32) throw new Error('There is no bit left for more hints');
    this.#moves = undefined;
    return 1 << (this.#groups.push(words) - 1);
  }

  in(text: string): number {
    const moves = this.#moves ?? this.#build();
    const ends = this.#ends;
    const fits = text.length * 3 <= scratch.length;
    const bytes = fits ? scratch : Buffer.from(text);
    const length = fits ? scratch.write(text) : bytes.length;
    let found = 0;
    for (let at = 0, state = 0; at < length; at++) {
      state = moves[state * ROW + (bytes[at] as number)] as number;
      found |= ends[state] as number;
    }
    return found;
  }

  #build(): Uint16Array {
    const root: Prefix = { state: 0, bits: 0, longer: new Map() };
    let states = 1;
    this.#groups.forEach((words, group) => {
      for (const word of words) {
        let prefix = root;
        for (const byte of Buffer.from(word)) {
          const next = prefix.longer.get(byte) ?? { state: states++, bits: 0, longer: new Map() };
          prefix.longer.set(byte, next);
          prefix = next;
        }
        prefix.bits |= 1 << group;
      }
    });

    // Shortest first, each prefix starts from the moves and the bits of its longest proper suffix.
    const moves = new Uint16Array(states * ROW);
    const ends = new Int32Array(states);
    const queue = [{ prefix: root, suffix: 0 }];
    for (const { prefix, suffix } of queue) {
      const row = prefix.state * ROW;
      moves.copyWithin(row, suffix * ROW, (suffix + 1) * ROW);
      ends[prefix.state] = prefix.bits | (ends[suffix] as number);
      prefix.longer.forEach((next, byte) => {
        queue.push({ prefix: next, suffix: moves[row + byte] as number });
        moves[row + byte] = next.state;
      });
    }
    this.#moves = moves;
    this.#ends = ends;
    return moves;
  }
}

interface Prefix {
  state: number;
  bits: number;
  longer: Map<number, Prefix>;
}

/** The hints of the redactor and of whatever reads the agent's replies, so that one pass over a reply serves them all. */
export const TEXT_HINTS = new Hints();
