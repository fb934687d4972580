import { tmpdir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Context } from './context.ts';

export type Place = Pick<Context, 'cwd' | 'env' | 'home'>;

/** The folder that a variable names, or else a default under the home folder. */
export function folderFrom({ cwd, env, home }: Place, variable: string, fallback: string): string {
  const value = env[variable];
  return value
    ? resolve(
        cwd,
        value.replace(/^~(?=\/|$)/, () => home),
      )
    : join(home, fallback);
}

/** The XDG specification says to ignore a relative path. */
function xdg({ env, home }: Place, variable: string, fallback: string): string {
  const value = env[variable];
  return value && isAbsolute(value) ? value : join(home, fallback);
}

export const xdgDataHome = (place: Place): string => xdg(place, 'XDG_DATA_HOME', '.local/share');

export const xdgConfigHome = (place: Place): string => xdg(place, 'XDG_CONFIG_HOME', '.config');

/** Private records. They belong to the user. */
export const dataHome = (place: Place): string =>
  place.env.REINS_HOME ? folderFrom(place, 'REINS_HOME', '') : join(xdgDataHome(place), 'reins');

/** What can be rebuilt. */
export const cacheHome = (place: Place): string => join(xdg(place, 'XDG_CACHE_HOME', '.cache'), 'reins');

export const tempFolder = ({ env }: Place): string => env.TMPDIR || tmpdir();

/** A path from a folder as Git and globs write it: with slashes on every system. */
export const pathIn = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, '/');

/** Writes the home folder as `~`. */
export const tilde = (path: string, home: string): string =>
  home.length > 1 && path.startsWith(home + sep) ? `~${path.slice(home.length)}` : path;
