import { Hints } from '../base/hints.ts';

/** One sentence of the person's own. */
export interface Sentence {
  /** In lower case, without filler, and with quoted phrases and code blanked out. */
  text: string;
  /** With its filler and its own spellings. */
  original: string;
}

/** A way of speaking, never a topic. */
export interface Cue<Meaning, Of extends Sentence = Sentence> {
  means: Meaning;
  /**
   * Lists of lower-case words between bars; `^` is the start of the sentence. Only a sentence with a word from every
   * list is tested.
   */
  hints: string[];
  test(sentence: Of): boolean;
}

/** A list of hints may be broken over lines. */
export const cue = <Meaning extends string, Of extends Sentence>(
  means: Meaning,
  test: (sentence: Of) => boolean,
  ...hints: string[]
): Cue<Meaning, Of> => ({ means, test, hints: hints.map((list) => list.replace(/\n\s*/g, '')) });

/** How much of the original's start may hold a hint that was taken for filler. */
const OPENING_CHARACTERS = 40;

/** Cues, in the order in which they are tried. */
export class CueSet<Meaning, Of extends Sentence = Sentence> {
  readonly #inSentence = new Hints();
  /** In a whole message, nothing marks the start of a sentence, so those words count anywhere. */
  readonly #inMessage = new Hints();
  readonly #cues: (Cue<Meaning, Of> & { bits: number })[];

  constructor(cues: Cue<Meaning, Of>[]) {
    this.#cues = cues.map((one) => ({ ...one, bits: one.hints.reduce((bits, list) => bits | this.#add(list), 0) }));
  }

  /** False if the hints show that no sentence of this message, in lower case, can have one of the meanings. */
  mayBeIn(message: string, wanted: Meaning[]): boolean {
    const hints = this.#inMessage.in(message);
    return this.#cues.some(({ means, bits }) => (hints & bits) === bits && wanted.includes(means));
  }

  /** The meaning of the sentence's first cue, among those wanted. */
  meaningOf(sentence: Of, wanted: Meaning[]): Meaning | undefined {
    const opening = sentence.original.slice(0, OPENING_CHARACTERS).toLowerCase();
    const hints = this.#inSentence.in(`^${sentence.text}\n${opening}`);
    return this.#cues.find(
      ({ means, bits, test }) => (hints & bits) === bits && wanted.includes(means) && test(sentence),
    )?.means;
  }

  #add(list: string): number {
    this.#inMessage.add(list.replaceAll('^', '').split('|'));
    return this.#inSentence.add(list.split('|'));
  }
}
