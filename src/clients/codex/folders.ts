import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { folderFrom, type Place } from '../../base/locations.ts';
import { findCheckout } from '../../git/git.ts';
import type { Level } from '../dialect.ts';

export const folderOf = (level: Level): string => (level.root ? '.codex' : folderFrom(level, 'CODEX_HOME', '.codex'));

export const RULES_FILE = 'rules/reins.rules';

/** Whether a setup, the project's or the user's, has given Codex the rules that ask before a decision. */
export const hasRules = (place: Place): boolean =>
  [findCheckout(place.cwd)?.root ?? null, null].some((root) =>
    existsSync(resolve(root ?? place.home, folderOf({ ...place, root }), RULES_FILE)),
  );
