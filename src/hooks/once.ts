import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { codeOf } from '../base/errors.ts';
import { listFolder, makePrivateFolder, readOptional } from '../base/files.ts';
import { fingerprint } from '../base/hash.ts';
import { cacheHome } from '../base/locations.ts';
import { CLAIMS_FOLDER } from '../config/owned/claims.ts';

// A client may call several hooks of reins for one event. None can defer to another, which may not be trusted.
// Where nothing can be written they all answer, since twice is better than not at all.

const CLAIM_MS = 24 * 3_600_000;

const folderOf = (context: Context): string => join(cacheHome(context), CLAIMS_FOLDER);

const fileOf = (context: Context, key: string[]): string =>
  join(
    folderOf(context),
    key
      .join('-')
      .replace(/[^\w-]/g, '_')
      .slice(0, 200),
  );

function sweep(context: Context): void {
  const folder = folderOf(context);
  makePrivateFolder(folder);
  for (const { name } of listFolder(folder)) {
    const modified = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (context.now() - modified > CLAIM_MS) rmSync(join(folder, name), { force: true });
  }
}

/** The first hook to arrive claims the event for that session, with a file that only one can create. */
export function servesSession(context: Context, key: string[], claimant: string): boolean {
  if (!key.every(Boolean)) return true;
  const claim = fileOf(context, key);
  const holder = readOptional(claim);
  if (holder) return holder === claimant;
  try {
    sweep(context);
    writeFileSync(claim, claimant, { flag: 'wx' });
    return true;
  } catch (error) {
    return codeOf(error) !== 'EEXIST' || readOptional(claim) === claimant;
  }
}

/** Whether the last hook under this key was given the same input. */
export function isRepeat(context: Context, key: string[], input: object): boolean {
  const [file, print] = [fileOf(context, key), fingerprint(JSON.stringify(input))];
  if (readOptional(file) === print) return true;
  try {
    makePrivateFolder(folderOf(context));
    writeFileSync(file, print);
  } catch {
    // The next one answers too.
  }
  return false;
}
