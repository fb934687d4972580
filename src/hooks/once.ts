import { existsSync, lstatSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { codeOf } from '../base/errors.ts';
import { listFolder, makePrivateFolder } from '../base/files.ts';
import { cacheHome, dataHome } from '../base/locations.ts';
import { USER_STATE } from '../config/ownership.ts';

const CLAIM_MS = 24 * 3_600_000;

/**
 * With both a project's setup and the user's, a client calls two hooks. Neither can defer to the other, which may not
 * be trusted. So the first to arrive claims the event for that session, with a link, whose creation is atomic.
 */
export function servesSession(context: Context, key: string[], user: boolean): boolean {
  if (!key.every(Boolean) || !existsSync(join(dataHome(context), USER_STATE.receipt))) return true;
  const folder = join(cacheHome(context), USER_STATE.claims);
  const claim = join(
    folder,
    key
      .join('-')
      .replace(/[^\w-]/g, '_')
      .slice(0, 200),
  );
  const claimant = user ? 'user' : 'project';
  try {
    makePrivateFolder(folder);
    for (const { name } of listFolder(folder)) {
      const stats = lstatSync(join(folder, name), { throwIfNoEntry: false });
      if (stats && context.now() - stats.mtimeMs > CLAIM_MS) rmSync(join(folder, name), { force: true });
    }
    symlinkSync(claimant, claim);
    return true;
  } catch (error) {
    // Twice is better than not at all.
    return (
      codeOf(error) !== 'EEXIST' || !lstatSync(claim, { throwIfNoEntry: false }) || readlinkSync(claim) === claimant
    );
  }
}
