import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readOptional } from '../base/files.ts';
import { fields, string, tryParse } from '../base/json.ts';
import { dataHome, type Place } from '../base/locations.ts';
import { type Earlier, type Footing, footingOf } from './known-projects.ts';

// A project may have changed before reins first made a record of it. Its proposals say what it was called, and where.

const SAME_MOMENT_MS = 10;

interface Mention extends Omit<Earlier, 'until'> {
  time: number;
}

function mentionsIn(place: Place): Mention[] {
  const lines = readOptional(join(dataHome(place), 'proposals.jsonl'))?.split('\n') ?? [];
  const firsts = new Map<string, Mention>();
  for (const line of lines.reverse()) {
    const { project, root, createdAt } = fields(tryParse(line));
    const mention = { name: string(project), folder: string(root), time: Date.parse(string(createdAt)) };
    const key = `${mention.name}\0${mention.folder}`;
    if (mention.name && mention.folder && !firsts.has(key)) firsts.set(key, mention);
  }
  return [...firsts.values()];
}

/** A rename stamps the folder that moves and the one that it leaves with one time, and does not touch what is in it. */
function wasRenamed(from: string, to: string): boolean {
  if (!existsSync(dirname(from))) return false;
  const { ctimeMs, mtimeMs } = statSync(to);
  return ctimeMs > mtimeMs && Math.abs(statSync(dirname(from)).mtimeMs - ctimeMs) < SAME_MOMENT_MS;
}

/** What a project that reins meets for the first time has been called. Records older than it are another's. */
export function unrecordedMoves(place: Place, name: string, { id, born, folder }: Footing, now: number): Earlier[] {
  const mentions = mentionsIn(place);
  const own = mentions.filter(
    (one) =>
      one.time >= born && (existsSync(one.folder) ? footingOf(one.folder).id === id : wasRenamed(one.folder, folder)),
  );
  const moves = own
    .map((one) => ({ name: one.name, folder: existsSync(one.folder) ? folder : one.folder, until: now }))
    .filter((one) => one.name !== name || one.folder !== folder);
  // Before it had an origin it went by its path, and may have left counts there without any proposal.
  const isPathFree = name !== folder && !mentions.some((one) => one.name === folder);
  return isPathFree ? [...moves, { name: folder, folder, until: now }] : moves;
}
