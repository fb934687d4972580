import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { ifWritable } from '../base/errors.ts';
import { listFolder, readOptional, writeAtomic } from '../base/files.ts';
import { type Fields, fields, string, tryParse } from '../base/json.ts';
import { tempFolder } from '../base/locations.ts';
import { version } from '../base/package.ts';
import { covers, STATE, TEMPORARY } from '../config/ownership.ts';
import type { Scope } from './scope.ts';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
const PAGE = 500;
const REMIND_AFTER_DAYS = 14;

const recordAt = (path: string): Fields => fields(tryParse(readOptional(path)));

/**
 * Removes reins's own temporary files once they are a day old: one page an hour, going on from where the last
 * ended.
 */
export function sweepTemporaries(context: Context, { checkout }: Scope): void {
  if (!checkout) return;
  const [stamp, now, folder] = [join(checkout.commonDir, STATE.sweep), context.now(), tempFolder(context)];
  const { time, cursor } = recordAt(stamp);
  if (Math.abs(now - Date.parse(string(time))) < HOUR_MS) return;
  ifWritable(() => {
    const names = listFolder(folder)
      .map(({ name }) => name)
      .filter(
        (name) => name.startsWith('reins-') && name > string(cursor) && TEMPORARY.some((row) => covers(row, name)),
      )
      .sort();
    writeAtomic(
      stamp,
      JSON.stringify({ v: 1, time: new Date(now).toISOString(), cursor: names.length > PAGE ? names[PAGE - 1] : '' }),
    );
    for (const name of names.slice(0, PAGE)) {
      const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
      const isOurs = stats?.uid === (process.getuid?.() ?? stats?.uid);
      if (stats && isOurs && now - stats.mtimeMs > DAY_MS)
        ifWritable(() => rmSync(join(folder, name), { recursive: true }));
    }
  });
}

/** Starts the clock of the update reminder. Only `again` restarts one that is running. */
export function startReleaseClock(context: Context, { checkout }: Scope, again: boolean): void {
  const path = checkout && join(checkout.commonDir, STATE.releaseCheck);
  if (!path || (!again && recordAt(path).time)) return;
  ifWritable(() =>
    writeAtomic(path, JSON.stringify({ v: 1, time: new Date(context.now()).toISOString(), version: version() })),
  );
}

/** reins never uses the network, so this cannot know whether there is a newer release. */
export function updateReminder(context: Context, { checkout }: Scope): string | null {
  const since = checkout ? Date.parse(string(recordAt(join(checkout.commonDir, STATE.releaseCheck)).time)) : Number.NaN;
  const days = Math.floor(context.now() / DAY_MS) - Math.floor(since / DAY_MS);
  return days >= REMIND_AFTER_DAYS
    ? `It is ${days} days since setup or upgrade. Look for a newer release than ${version()} to update to, then run "reins upgrade".`
    : null;
}
