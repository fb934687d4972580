import { existsSync, rmSync, statSync } from 'node:fs';
import { listFolder, readOptional, writeAtomic } from '../base/files.ts';
import { fields, items, tryParse } from '../base/json.ts';
import { ignoreLocalRecords, localRecord } from '../base/local-records.ts';
import type { Place } from '../base/locations.ts';
import { findCheckout, mainCheckout } from './git.ts';

// A project's name and folder can both change, so reins keeps a record of each repository that it has worked in. It
// knows one again by the inode and birth of its Git directory, which a rename keeps, and writes nothing into it.

const FORMAT = 1;

/** A name and a folder that a project had, and when reins saw that it no longer did. */
export interface Earlier {
  name: string;
  folder: string;
  until: number;
}

export interface KnownProject extends Footing {
  name: string;
  /** One from its history, by which a clone or a copy is known to be the same project. */
  commit: string | null;
  /** Oldest first. */
  earlier: Earlier[];
  /** The names whose private records are this project's, and have yet to be brought up to date. */
  pending: string[];
  /** The id of the project that was in this folder before, while records under the folder's path are still that one's. */
  displaces: string | null;
}

/** Where a project stands on the disk. */
export interface Footing {
  /** Of its Git directory, or of the folder if it is no repository. */
  id: string;
  /** When that was made; 0 if the file system does not say. */
  born: number;
  /** Its main checkout. */
  folder: string;
  folderId: string;
}

function inodeOf(path: string): { id: string; born: number } {
  const stats = existsSync(path) ? statSync(path, { bigint: true }) : null;
  return { id: `${stats?.ino}-${stats?.birthtimeNs}`, born: Number(stats?.birthtimeMs ?? 0) };
}

/** `root` is the top of a working tree, or a folder that is in none. */
export function footingOf(root: string): Footing {
  const checkout = findCheckout(root);
  const folder = checkout ? mainCheckout(checkout) : root;
  return { ...inodeOf(checkout?.commonDir ?? root), folder, folderId: inodeOf(folder).id };
}

/** Whether it is still where reins last saw it. */
export const isInPlace = ({ id, folder }: KnownProject): boolean =>
  footingOf(folder).id === id || inodeOf(folder).id === id;

const knownPath = (place: Place, id: string): string => localRecord(place, `projects/${id}.json`);

/** The hook reads this, so it is checked by hand rather than by a schema. A damaged record counts as none. */
export function readKnown(place: Place, id: string): KnownProject | null {
  const path = knownPath(place, id);
  const { v, ...record } = fields(tryParse(readOptional(path)));
  const isPlace = (value: unknown): boolean =>
    typeof fields(value).name === 'string' && typeof fields(value).folder === 'string';
  const isWhole =
    v === FORMAT &&
    isPlace(record) &&
    [record.earlier, record.pending].every(Array.isArray) &&
    items(record.earlier).every(isPlace) &&
    items(record.pending).every((name) => typeof name === 'string');
  return isWhole ? ({ ...record, id } as unknown as KnownProject) : null;
}

/** A later release's record is left as it is. */
export const isTooNew = (place: Place, id: string): boolean =>
  Number(fields(tryParse(readOptional(knownPath(place, id)))).v) > FORMAT;

export function saveKnown(place: Place, project: KnownProject): void {
  ignoreLocalRecords(place);
  writeAtomic(knownPath(place, project.id), `${JSON.stringify({ v: FORMAT, ...project })}\n`);
}

export const removeKnown = (place: Place, { id }: KnownProject): void => rmSync(knownPath(place, id), { force: true });

export const allKnown = (place: Place): KnownProject[] =>
  listFolder(localRecord(place, 'projects')).flatMap(
    ({ name }) => (name.endsWith('.json') && readKnown(place, name.slice(0, -'.json'.length))) || [],
  );

/** A project's present name, and those that it has had. */
export function namesOf(place: Place, name: string): string[] {
  const earlier = allKnown(place).flatMap((one) => (one.name === name ? one.earlier : []));
  return [...new Set([name, ...earlier.map((one) => one.name)])];
}
