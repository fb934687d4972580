import type { Cue, Sentence } from '../cues.ts';

/**
 * How a sentence shows that an instruction lasts. `explicit`: it says so. `implied`: it has the form of a rule, which is
 * not trusted in a long message. `tentative`: it may be meant for the moment.
 */
export type Strength = 'explicit' | 'implied' | 'tentative';

export interface SentenceInMessage extends Sentence {
  /** Whether an earlier sentence of the message asked for something to be built. */
  inTask(): boolean;
}

export type PreferenceCue = Cue<Strength, SentenceInMessage>;
