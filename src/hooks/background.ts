import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { isSystemError } from '../base/errors.ts';
import { writeAtomic } from '../base/files.ts';
import { shortHash } from '../base/hash.ts';
import { cacheHome } from '../base/locations.ts';
import { packageFile } from '../base/package.ts';
import { findCheckout, mainCheckout } from '../git/git.ts';
import { projectAt } from '../git/project.ts';

const HOUR_MS = 3_600_000;

/** Runs a command of reins and does not wait for it. Some clients allow a hook only a second or so. */
export async function runAlone({ cwd, env }: Pick<Context, 'cwd' | 'env'>, args: string[]): Promise<void> {
  const { spawn } = await import('node:child_process');
  const options = { cwd, env, detached: true, stdio: 'ignore', windowsHide: true } as const;
  spawn(process.execPath, [packageFile('dist/reins.js'), ...args], options)
    .on('error', () => {})
    .unref();
}

/** The main checkout, because a task's worktree may be about to be removed. */
function lastingFolder(cwd: string): string {
  const checkout = findCheckout(cwd);
  return checkout && findCheckout(mainCheckout(checkout))?.commonDir === checkout.commonDir
    ? mainCheckout(checkout)
    : cwd;
}

/** Starts `reins keep` for the session's project. Unless `atOnce`, that is done once an hour at most. */
export async function startKeeping(context: Context, { atOnce }: { atOnce: boolean }): Promise<void> {
  if (context.env.REINS_KEEP === 'off') return;
  const { name } = projectAt(context.cwd, context.env);
  const stamp = join(cacheHome(context), 'kept', shortHash(name));
  try {
    const last = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (!atOnce && Math.abs(context.now() - last) < HOUR_MS) return;
    writeAtomic(stamp, '', { derived: true });
  } catch (error) {
    if (isSystemError(error)) return; // In a sandbox, nothing could be kept either.
    throw error;
  }
  await runAlone({ cwd: lastingFolder(context.cwd), env: context.env }, ['keep']);
}
