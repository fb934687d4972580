import { existsSync, readFileSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { AppendLog } from '../base/append-log.ts';
import type { Context } from '../base/context.ts';
import { listFolder, makePrivateFolder, readOptional, writeAtomic } from '../base/files.ts';
import { type Fields, isFields, tryParse } from '../base/json.ts';
import { dataHome } from '../base/locations.ts';
import { coreRows, DEFAULT_LAYOUT } from '../config/ownership.ts';
import { realPath } from '../git/git.ts';
import { isWithin } from '../git/project.ts';
import { withMemory } from '../notes/memory.ts';
import { privateFolder } from '../notes/notes.ts';
import { carryLedger } from '../own/store/moving.ts';

// Moves private records from one name of a project to another. Each step can be repeated, so a run that is cut short is
// finished by the next.

export interface Move {
  from: string;
  to: string;
  /** The checkouts that the project has left, and the one that it is in. */
  left: string[];
  root: string;
}

/** The fields that hold the path of a note, from the folder of private records. */
const NOTE_FIELDS = new Set(['target', 'targetPath', 'claimKey', 'enforces']);

/** Any record names its project as `project` or among `projects`, and a checkout of it as `root`. */
function renamed(value: unknown, move: Move, key = '', holder: Fields = {}): unknown {
  if (Array.isArray(value)) return value.map((item) => renamed(item, move, key));
  if (isFields(value))
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, renamed(item, move, name, value)]));
  if (typeof value !== 'string') return value;
  if (key === 'project' || key === 'projects') return value === move.from ? move.to : value;
  if (key === 'root') {
    const hasLeft = holder.project === move.from && move.left.some((folder) => isWithin(value, folder));
    return hasLeft ? move.root : value;
  }
  const folder = NOTE_FIELDS.has(key) && privateFolder(move.from);
  return folder && value.startsWith(`${folder}/`) ? privateFolder(move.to) + value.slice(folder.length) : value;
}

/** The record itself if nothing in it changes. */
function carried(record: Fields, move: Move): Fields {
  const after = renamed(record, move) as Fields;
  return JSON.stringify(after) === JSON.stringify(record) ? record : after;
}

const mentions = (file: string, { from }: Move): boolean =>
  existsSync(file) && readFileSync(file).includes(JSON.stringify(from));

async function carryLogs(context: Context, move: Move): Promise<void> {
  for (const { area, path, format } of coreRows(DEFAULT_LAYOUT)) {
    const file = join(dataHome(context), path);
    if (area !== 'data' || !format || !path.endsWith('.jsonl') || !mentions(file, move)) continue;
    const log = new AppendLog(file, format, isFields);
    await log.locked(() => log.rewrite((record) => carried(record, move)));
  }
}

function carryDrafts(context: Context, move: Move): void {
  const folder = join(dataHome(context), 'drafts');
  for (const { name } of listFolder(folder)) {
    const cover = name.endsWith('.json') && tryParse(readOptional(join(folder, name)));
    if (isFields(cover) && carried(cover, move) !== cover)
      writeAtomic(join(folder, name), JSON.stringify(carried(cover, move)));
  }
}

/** A note whose name is taken by a different one gets another name. */
function moveNote(from: string, to: string): void {
  if (!existsSync(to)) renameSync(from, to);
  else if (readOptional(from) !== null && readOptional(from) === readOptional(to)) rmSync(from);
  else moveNote(from, to.replace(/(?:\.md)?$/i, '-moved$&'));
}

async function carryNotes(context: Context, move: Move): Promise<void> {
  const [from = '', to = ''] = [move.from, move.to].map((name) => join(dataHome(context), privateFolder(name)));
  if (!existsSync(from)) return;
  await withMemory(context, (memory) => {
    makePrivateFolder(to);
    // Where case does not count, two names can be one folder.
    if (realPath(from) === realPath(to)) return;
    for (const { name } of listFolder(from)) moveNote(join(from, name), join(to, name));
    memory.writeIndex();
    rmdirSync(from);
  });
}

/** Returns what the person should hear. */
export async function carry(context: Context, move: Move): Promise<string[]> {
  if (move.from !== move.to) await carryNotes(context, move);
  await carryLogs(context, move);
  carryDrafts(context, move);
  return carryLedger(context, move.from, move.to);
}
