import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { messageOf, ReinsError, refused } from '../base/errors.ts';
import { cacheHome, dataHome } from '../base/locations.ts';
import { isUnwritable } from '../base/sqlite.ts';
import { shellWord } from '../base/text.ts';
import { callingAgents } from '../clients/registry.ts';
import { findCheckout } from '../git/git.ts';
import { isWithin } from '../git/project.ts';

const WRITES = /^(?:open|mkdir|mkdtemp|rename|unlink|rmdir|rm|access|symlink)$/;

/** A sandbox can refuse with any of these codes. Outside one, only a read-only file system is certain. */
function isRefusedWrite(error: unknown, sandboxed: boolean): boolean {
  const { code, syscall = '' } = (error ?? {}) as NodeJS.ErrnoException;
  if (!WRITES.test(syscall)) return false;
  if (code === 'EROFS') return true;
  return sandboxed && (code === 'EACCES' || code === 'EPERM' || (code === 'ENOENT' && syscall === 'mkdir'));
}

/** The folder to allow for a write that was refused, or null if the failure was something else. */
function blockedFolder(error: unknown, context: Context, sandboxed: boolean): string | null {
  if (error instanceof ReinsError) return null;
  const { path } = (error ?? {}) as NodeJS.ErrnoException;
  const lockRefused = isUnwritable(error) && !/disk is full/.test(messageOf(error));
  if (lockRefused && !path) return dataHome(context);
  if (!path || !(lockRefused || isRefusedWrite(error, sandboxed))) return null;
  const checkout = findCheckout(context.cwd);
  const known = [dataHome(context), cacheHome(context), ...(checkout ? [checkout.commonDir] : [])];
  const top = checkout && isWithin(path, checkout.root) && path.slice(checkout.root.length + 1).split('/')[0];
  return (
    known.find((folder) => isWithin(path, folder) || (isWithin(folder, path) && path !== checkout?.root)) ??
    (top ? join(checkout.root, top) : path)
  );
}

/** A refusal that says what to allow, if a sandbox stopped a write; else the error itself. */
export function explained(error: unknown, context: Context): unknown {
  const sandboxed = callingAgents(context.env).some(({ client }) => client === 'codex');
  const folder = blockedFolder(error, context, sandboxed);
  if (!folder) return error;
  const advice = sandboxed
    ? `Codex's sandbox does not allow it. Ask the person to approve this command outside the sandbox, or to allow the folder for good: "codex --add-dir ${shellWord(folder)}", or writable_roots = [${JSON.stringify(folder)}] under [sandbox_workspace_write] in Codex's config.toml.`
    : 'Allow writing there, or run this outside the sandbox.';
  return refused('read_only', `reins must write to ${folder}, and cannot. ${advice}`).with({ folder });
}
