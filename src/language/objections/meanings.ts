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
  | 'fault';

/** One language's pattern for each. */
export type Complaints = Record<Complaint, RegExp>;
