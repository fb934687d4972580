/** How people tell an agent that it got something wrong. */
export type Complaint =
  /** The person says that they have said it before. */
  | 'repeats'
  /** The agent is blamed in so many words. */
  | 'blames'
  /** The work is rejected, which makes sense only once the agent has done some. */
  | 'rejects'
  /** The agent's own work is mentioned. Together with a `fault`, that is a correction. */
  | 'work'
  | 'fault'
  /** "Why…?", a prohibition, a report that something fails. Often a correction, but the session has to bear it out. */
  | 'challenges'
  /** A negation or a contrast, which most corrections have, and many other messages. */
  | 'differs'
  /** The person is thinking aloud, so an agent that agrees has not been put right. */
  | 'muses';

/** One way of putting a complaint. A test runs every cue's examples. */
export interface ComplaintCue {
  name: string;
  means: Complaint;
  /** Any one will do. They see a sentence in lower case, with code and quotations blanked out. */
  patterns: RegExp[];
  matches: string[];
  rejects?: string[];
}
