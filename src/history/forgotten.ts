import { join } from 'node:path';
import { AppendLog } from '../base/append-log.ts';
import { fields } from '../base/json.ts';
import { dataHome, type Place } from '../base/locations.ts';

interface Forgotten {
  session: string;
}

const isForgotten = (value: unknown): value is Forgotten => typeof fields(value).session === 'string';

/** The sessions that the person told reins to forget. Their transcripts are the client's, and may still exist. */
export const forgottenLog = (place: Place): AppendLog<Forgotten> =>
  new AppendLog(join(dataHome(place), 'forgotten.jsonl'), 1, isForgotten);
