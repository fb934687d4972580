import { join } from 'node:path';
import { AppendLog } from '../base/append-log.ts';
import { fields, isFields } from '../base/json.ts';
import { dataHome, type Place } from '../base/locations.ts';

// What is kept of each session after its client has deleted the transcript. There are thousands, so they are
// checked by hand rather than by a schema.

/** One session with its subagents. It holds no text but the names of programs. */
export interface Tally {
  session: string;
  client: string;
  model: string | null;
  project: string;
  started: number;
  ended: number;
  /** How often each failure came up, by its key. */
  failures: Record<string, number>;
  /** How often a hook or a permission rule refused each command. */
  blocked: Record<string, number>;
  /** For each guard that was looked for, by its id: when the first and the last breach went ahead, if any did. */
  guards?: Record<string, number[]>;
  /** The build of reins that looked for them. Another looks again, while there is a transcript. */
  searchedBy?: string;
}

function isTally(value: unknown): value is Tally {
  const { session, client, project, started, ended, failures, blocked } = fields(value);
  return (
    typeof session === 'string' &&
    typeof client === 'string' &&
    typeof project === 'string' &&
    typeof started === 'number' &&
    typeof ended === 'number' &&
    isFields(failures) &&
    isFields(blocked)
  );
}

/** A later entry replaces an earlier one for the same session. */
export const tallyLog = (place: Place): AppendLog<Tally> =>
  new AppendLog(join(dataHome(place), 'tallies.jsonl'), 1, isTally);

/** How far an agent has been given a session's messages. They count as read once it has answered for the batch. */
export interface Bookmark {
  session: string;
  project: string;
  /** How many of the person's messages, from the start. */
  through: number;
  /** The lines of further messages. */
  lines?: number[];
  /** The line up to which all of the session was read, with the agent's calls. */
  reviewed?: number;
  batch: string;
  answered: boolean;
}

function isBookmark(value: unknown): value is Bookmark {
  const { session, through, batch } = fields(value);
  return typeof session === 'string' && typeof through === 'number' && typeof batch === 'string';
}

export const bookmarkLog = (place: Place): AppendLog<Bookmark> =>
  new AppendLog(join(dataHome(place), 'bookmarks.jsonl'), 2, isBookmark);
