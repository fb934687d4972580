import { closeSync, openSync, readSync } from 'node:fs';
import type { Context } from '../../base/context.ts';
import { isSystemError } from '../../base/errors.ts';
import { MIB } from '../../base/files.ts';
import { string, tryParse } from '../../base/json.ts';
import type { Source } from '../../clients/client.ts';
import { Finder } from '../../clients/finder.ts';
import { CLIENTS } from '../../clients/registry.ts';
import { isWithin } from '../../git/project.ts';
import type { Workplace } from './workplace.ts';

const HEAD_BYTES = 64 * 1024;
/** Some file systems keep times to two seconds. */
const COARSE_MS = 2000;

/** Whether a transcript that says where it began, began somewhere else and never names the checkout. */
function isForeign(file: string, place: Workplace, buffer: Buffer): boolean {
  const descriptor = openSync(file, 'r');
  try {
    const head = buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, HEAD_BYTES, 0));
    const cwd = string(tryParse(/"cwd": ?("(?:\\.|[^"\\])*")/.exec(head)?.[1] ?? ''));
    if (!cwd || place.locate(cwd) || isWithin(place.root, cwd)) return false;
    const name = Buffer.from(JSON.stringify(place.root).slice(1, -1));
    for (let at = 0; ; at += buffer.length - name.length) {
      const length = readSync(descriptor, buffer, 0, buffer.length, at);
      if (buffer.subarray(0, length).includes(name)) return false;
      if (length < buffer.length) return true;
    }
  } finally {
    closeSync(descriptor);
  }
}

/**
 * The transcripts that may show work on the branch. The index is not used, because bringing it up to date can mean
 * reading every transcript there is. `whole` is false if some could not be listed.
 */
export function candidatesFor(context: Context, place: Workplace): { sources: Source[]; whole: boolean } {
  const finders = Object.values(CLIENTS).map((client) => {
    const finder = new Finder(client.name);
    client.find(context, finder);
    return finder;
  });
  const buffer = Buffer.allocUnsafe(MIB);
  const mayConcern = ({ file, modified }: Source): boolean => {
    if (modified && modified < place.since - COARSE_MS) return false;
    try {
      return !file.endsWith('.jsonl') || !isForeign(file, place, buffer);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      return true; // Its reader reports the fault.
    }
  };
  return {
    sources: finders.flatMap(({ sources }) => sources.filter(mayConcern)),
    whole: finders.every(({ unreadable }) => !unreadable.length),
  };
}
