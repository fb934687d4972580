import { join } from 'node:path';
import { AppendLog } from '../base/append-log.ts';
import { fields, isFields } from '../base/json.ts';
import { dataHome, type Place } from '../base/locations.ts';

/** What is kept of a session's mistakes once its client has deleted the transcript. It holds no text. */
export interface MistakeCount {
  session: string;
  client: string;
  project: string;
  /** The session that started this subagent. */
  parent: string | null;
  ended: number;
  /** When each mistake was made, by category. Milliseconds since 1970. */
  times: Record<string, number[]>;
}

// There are thousands, so they are checked by hand rather than by a schema.
function isCount(value: unknown): value is MistakeCount {
  const { session, client, project, ended, times } = fields(value);
  return (
    typeof session === 'string' &&
    typeof client === 'string' &&
    typeof project === 'string' &&
    typeof ended === 'number' &&
    isFields(times) &&
    Object.values(times).every((list) => Array.isArray(list) && list.every(Number.isFinite))
  );
}

/** A later entry replaces an earlier one for the same session. */
export const mistakeCountLog = (place: Place): AppendLog<MistakeCount> =>
  new AppendLog(join(dataHome(place), 'mistake-counts.jsonl'), 1, isCount);
