/**
 * How people tell an agent, in one language, that it got something wrong. A cue is a way of speaking, never a topic.
 * Patterns see one sentence at a time, in lower case, with quotations and code blanked out.
 */
export interface Cues {
  /** The person says that they have said it before. */
  repeats: RegExp;
  /** The agent is blamed in so many words. */
  blames: RegExp;
  /** The work is rejected, which makes sense only once the agent has done some. */
  rejects: RegExp;
  /** The agent's own work is mentioned. Together with a `fault`, that is a correction. */
  work: RegExp;
  fault: RegExp;
}
