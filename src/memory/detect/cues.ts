/** One sentence of the person's own. */
export interface Sentence {
  /** With quoted phrases and code blanked out. */
  text: string;
  original: string;
  /** An earlier sentence of the message asked for something to be built. */
  inTask: boolean;
}

/** A way of saying that an instruction lasts. */
export interface Cue {
  /**
   * `explicit`: it says so. `implied`: it has the form of a rule, which is not trusted in a long message.
   * `tentative`: it may be meant for the moment.
   */
  strength: 'explicit' | 'implied' | 'tentative';
  /** Lower-case words, between bars. A sentence with none of them is not tested. */
  hints: string;
  test(sentence: Sentence): boolean;
}
