import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readOptional } from '../../base/files.ts';
import { folderFrom, type Place } from '../../base/locations.ts';
import { findCheckout, realPath } from '../../git/git.ts';
import { hookPrefix } from '../hook-command.ts';

export const homeOf = (place: Place): string => join(folderFrom(place, 'GEMINI_CLI_HOME', ''), '.gemini');

export const POLICY_FILE = 'policies/reins.toml';

/** The variable that marks the hooks of the extension, which Gemini calls in every folder. */
export const FOR_SUBFOLDERS = 'REINS_FOR_SUBFOLDERS';

/** Whether the folder is below the top of a project whose hooks Gemini would run at the top. */
export function missesProjectHooks(folder: string): boolean {
  const root = findCheckout(folder)?.root;
  if (!root || root === realPath(folder)) return false;
  return Boolean(readOptional(join(root, '.gemini/settings.json'))?.includes(hookPrefix('gemini')));
}

/** `setup --user` writes it, and it holds in every folder. */
export const hasUserPolicy = (place: Place): boolean => existsSync(join(homeOf(place), POLICY_FILE));
