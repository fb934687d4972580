/** One sentence of the person's own. */
export interface Sentence {
  /** In lower case, without the filler at its start, and with quoted phrases and code blanked out. */
  text: string;
  original: string;
  /** Whether an earlier sentence of the message asked for something to be built. */
  inTask(): boolean;
}

/** A way of saying that an instruction lasts. */
export interface Cue {
  /**
   * `explicit`: it says so. `implied`: it has the form of a rule, which is not trusted in a long message.
   * `tentative`: it may be meant for the moment.
   */
  strength: 'explicit' | 'implied' | 'tentative';
  /**
   * Lists of lower-case words between bars; `^` is the start of the sentence. Only a sentence with a word from every
   * list is tested.
   */
  hints: string[];
  test(sentence: Sentence): boolean;
}

/** A list of hints may be broken over lines. */
export const cue = (strength: Cue['strength'], test: Cue['test'], ...hints: string[]): Cue => ({
  strength,
  test,
  hints: hints.map((list) => list.replace(/\n\s*/g, '')),
});
