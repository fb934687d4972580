/**
 * How a sentence shows that an instruction lasts. `explicit`: it says so. `implied`: it has the form of a rule, which is
 * not trusted in a long message. `tentative`: it may be meant for the moment.
 */
export type Strength = 'explicit' | 'implied' | 'tentative';

/** One sentence of the person's own. */
export interface SentenceInMessage {
  /** In lower case, without filler, and with quoted phrases and code blanked out. */
  text: string;
  /** With its filler and its own spellings. */
  original: string;
  /** Whether an earlier sentence of the message asked for something to be built. */
  inTask(): boolean;
}

export type Trait = (sentence: SentenceInMessage) => boolean;

/** One way of saying that something holds from now on. */
export interface PreferenceForm {
  name: string;
  strength: Strength;
  /** A sentence, in lower case, is tested only if it has one of these. `^` is its start. */
  hints: string[];
  /** All of these must hold, and none of `unless`. */
  needs: Trait[];
  unless?: Trait[];
  matches: string[];
  rejects?: string[];
}
