import { existsSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { listFolder, makePrivateFolder } from '../../base/files.ts';
import type { Place } from '../../base/locations.ts';
import { withLock } from '../../base/lock.ts';
import { folderOf, ledgerPath, ownHome } from './folders.ts';
import { readLedger } from './ledger-file.ts';
import { readState, statePath, writeState } from './state.ts';

/** One lock serves every project, because a ledger can move between them. */
export const ownLock = (place: Place): string => join(ownHome(place), '.lock');

/**
 * Gives a ledger to the project's new name, unless that has concepts of its own, and says so. The ledger moves last, so
 * that the next command finishes a move that was cut short.
 */
export function moveLedger(place: Place, from: string, to: string): string[] {
  const [old = '', folder = ''] = [from, to].map((project) => folderOf(place, project));
  if (old === folder || !existsSync(ledgerPath(old)) || readLedger(ledgerPath(folder))?.size) return [];
  // Reading it first leaves a damaged one where it is.
  if (!readLedger(ledgerPath(old))?.size && existsSync(ledgerPath(folder))) return [];
  const state = readState(old);
  makePrivateFolder(folder);
  if (state) {
    writeState(folder, { ...state, project: to });
    rmSync(statePath(old));
  }
  renameSync(ledgerPath(old), ledgerPath(folder));
  if (!listFolder(old).length) rmdirSync(old);
  return [`This project has a new name, so it adopted its ledger: moved ${basename(old)} to ${basename(folder)}.`];
}

export async function carryLedger(place: Place, from: string, to: string): Promise<string[]> {
  if (!existsSync(ledgerPath(folderOf(place, from)))) return [];
  return withLock(ownLock(place), () => moveLedger(place, from, to));
}
