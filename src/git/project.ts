import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve, sep } from 'node:path';
import type { Env } from '../base/context.ts';
import { pathIn } from '../base/locations.ts';
import { type Checkout, findCheckout, mainCheckout, originUrl, realPath } from './git.ts';

export interface Project {
  /** `host/owner/repository` from the `origin` URL, or else the main checkout's path. */
  name: string;
  /** A working tree of the project on this machine, if one is known. */
  root: string | null;
}

export const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(folder + sep);

/** Forges that serve one repository under a second host or path, mostly for SSH. */
const SECOND_ADDRESSES: [RegExp, string][] = [
  [/^(?:www|ssh|altssh)\.(github\.com|gitlab\.com|bitbucket\.org)\//, '$1/'],
  [/^ssh\.dev\.azure\.com\/v3\/([^/]+\/[^/]+)\//, 'dev.azure.com/$1/_git/'],
];

/** The same name for every spelling of a remote: SSH or HTTPS, with or without credentials, a port or `.git`. */
export function remoteName(url: string): string {
  const trimmed = url.trim().replace(/(?:\/?\.git)?\/*$/, '');
  if (trimmed.startsWith('file://')) return trimmed.slice('file://'.length);
  const [, host, path] =
    /^[a-z][a-z+]*:\/\/(?:[^/]*@)?(\[[^\]]+\]|[^/:]+)(?::\d*)?\/+(.*)$/i.exec(trimmed) ??
    /^(?:[^/]*@)?([^/:]{2,}):\/*(.*)$/.exec(trimmed) ??
    [];
  if (!host) return trimmed;
  return SECOND_ADDRESSES.reduce(
    (name, [second, usual]) => name.replace(second, usual),
    `${host.toLowerCase()}/${path}`,
  );
}

/** `follows`: a clone of a checkout on this machine is that one's project. */
function nameOf(checkout: Checkout, env: Env, follows: boolean): string {
  const main = mainCheckout(checkout);
  const origin = originUrl(checkout, env);
  if (!origin) return main;
  const given = remoteName(origin);
  const name = given.startsWith('.') ? resolve(main, given) : given;
  const source = follows && isAbsolute(name) && !/[^/]\.git\/*$/.test(origin) ? findCheckout(name) : null;
  return source && source.root === realPath(name) ? nameOf(source, env, false) : name;
}

export const projectOfCheckout = (checkout: Checkout, env: Env): Project => ({
  name: nameOf(checkout, env, true),
  root: checkout.root,
});

/** The project of a folder that exists. Outside a repository, the folder is its own project. */
export function projectAt(folder: string, env: Env): Project {
  const checkout = findCheckout(folder);
  return checkout ? projectOfCheckout(checkout, env) : { name: realPath(folder), root: realPath(folder) };
}

/**
 * The path, from the top of its working tree, of a file that a session touched in any clone or worktree of the project
 * `name`. Null if the file is not that project's.
 */
export function pathInProject(
  path: string,
  { top, project }: { top: string | null; project: Project },
  name: string,
  env: Env,
): string | null {
  if (top && isWithin(path, top) && !existsSync(join(top, '.git')))
    return project.name === name ? pathIn(top, path) : null;
  const checkout = isAbsolute(path) ? findCheckout(path) : null;
  if (!checkout || projectOfCheckout(checkout, env).name !== name) return null;
  const inside = [path, realPath(path)].find((spelling) => isWithin(spelling, checkout.root));
  return inside ? pathIn(checkout.root, inside) : null;
}
