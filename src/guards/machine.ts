import { type Dirent, existsSync, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, resolve, sep } from 'node:path';
import { readOptional } from '../base/files.ts';
import type { Place } from '../base/locations.ts';
import { matcher } from '../base/patterns.ts';
import { remembering } from '../base/remembering.ts';
import { findCheckout, realPath } from '../git/git.ts';
import { type Project, projectAt } from '../git/project.ts';
import { type Site, siteAt } from '../rules/site.ts';
import type { Disk } from '../shell/ground.ts';
import { nativePath, portablePath } from '../shell/words.ts';
import { factsOf } from './project-facts.ts';

/** The most entries that are looked at under one folder. */
export const MOST_ENTRIES = 20_000;
const MOST_LINKS = 40;
/** What these hold is not the project's own, whatever its name. */
const INSTALLED = /^(?:\.git|node_modules|\.?venv|__pycache__)$/;

/** Null for whatever stops a look at the disk: an agent's path may be anything. */
function tried<T>(look: () => T): T | null {
  try {
    return look();
  } catch {
    return null;
  }
}

const isFolder = (path: string): boolean =>
  tried(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) === true;

const entriesOf = (folder: string): Dirent[] => tried(() => readdirSync(folder, { withFileTypes: true })) ?? [];

/** Where a write would land. Unlike `realPath`, it follows links to a file that does not exist yet. */
function destination(path: string, links = { left: MOST_LINKS }): string {
  const parent = dirname(path);
  if (parent === path || existsSync(path)) return realPath(path);
  const here = join(destination(parent, links), basename(path));
  const isLink = tried(() => lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink());
  return isLink && links.left-- > 0 ? destination(resolve(dirname(here), readlinkSync(here)), links) : here;
}

/** A folder with too many entries is added to `tooLarge`. */
function filesIn(top: string, tooLarge: string[]): string[] {
  if (!isFolder(top)) return [top];
  const files: string[] = [];
  const folders = INSTALLED.test(basename(top)) ? [] : [top.replace(/(?<=.)\/$/, '')];
  for (const folder of folders)
    for (const entry of entriesOf(folder)) {
      if (files.length + folders.length > MOST_ENTRIES) {
        tooLarge.push(top);
        return files;
      }
      if (!entry.isDirectory()) files.push(`${folder}/${entry.name}`);
      else if (!INSTALLED.test(entry.name)) folders.push(`${folder}/${entry.name}`);
    }
  return files;
}

function expand(pattern: string): string[] {
  return pattern.split('/').reduce<string[]>(
    (folders, part) => {
      if (!/[*?[]/.test(part)) return folders.map((folder) => posix.join(folder, part));
      const matches = matcher([part]);
      const isMeant = (name: string): boolean => (part[0] === '.' || name[0] !== '.') && matches(name);
      const found = folders.flatMap((folder) =>
        entriesOf(nativePath(folder)).flatMap(({ name }) => (isMeant(name) ? posix.join(folder, name) : [])),
      );
      return found.slice(0, MOST_ENTRIES);
    },
    ['/'],
  );
}

function branchAt(folder: string): string | undefined {
  const root = findCheckout(folder)?.root;
  if (!root) return undefined;
  const entry = join(root, '.git');
  const linked = isFolder(entry) ? undefined : /^gitdir: (.+)/.exec(readOptional(entry) ?? '')?.[1];
  return /^ref: refs\/heads\/(\S+)/.exec(readOptional(resolve(root, linked ?? entry, 'HEAD')) ?? '')?.[1];
}

function remoteOf(folder: string, branch: string): string {
  const checkout = findCheckout(folder);
  const sections = ((checkout && readOptional(join(checkout.commonDir, 'config'))) ?? '').split(/^\s*\[/m);
  const setting = (section: string, key: string): string | undefined =>
    new RegExp(`^\\s*${key}\\s*=\\s*(\\S+)`, 'im').exec(
      sections.find((one) => one.startsWith(`${section}]`)) ?? '',
    )?.[1];
  const own = `branch "${branch}"`;
  return setting(own, 'pushRemote') ?? setting('remote', 'pushDefault') ?? setting(own, 'remote') ?? 'origin';
}

/** Rules speak of paths in one form on every system, and the disk is asked in its own. */
const diskNow = (tooLarge: string[]): Disk => ({
  read: (path) => readOptional(nativePath(path)),
  exists: (path) => existsSync(nativePath(path)),
  isFolder: (path) => isFolder(nativePath(path)),
  expand,
  filesIn: remembering((path) => filesIn(nativePath(path), tooLarge).map(portable)),
  branchAt: (folder) => branchAt(nativePath(folder)),
  remoteOf: (folder, branch) => remoteOf(nativePath(folder), branch),
});

const portable = (path: string): string => (sep === '/' ? path : portablePath(path));

/** The projects on this machine as they are now, for one action. Paths are absolute. */
export class Machine {
  readonly #place: Place;
  /** The folders that were searched only in part. */
  readonly tooLarge: string[] = [];
  readonly #disk = diskNow(this.tooLarge);
  readonly projectAt: (folder: string) => Project;

  constructor(place: Place) {
    this.#place = place;
    this.projectAt = remembering((folder) => projectAt(folder, place.env));
  }

  /** The path as written, and where it leads. */
  spellings(given: string, follows: boolean): string[] {
    const path = nativePath(given);
    const inFolder = join(destination(dirname(path)), basename(path));
    // With a slash at its end, even a deletion goes through a link.
    const all = [resolve(path), inFolder, ...(follows || given.endsWith('/') ? [destination(inFolder)] : [])];
    return [...new Set(all.map(portable))];
  }

  /** Knows the project's files in any of its worktrees and clones, and through links. */
  siteOf({ name, root }: Project): Site {
    const within = (path: string, folder: string | null): string[] =>
      folder ? siteAt([folder]).locate(path, 'edit') : [];
    const locate: Site['locate'] = (given, kind) => {
      const names = this.spellings(given, kind === 'edit').flatMap((path) => {
        if (root && kind === 'delete' && `${portable(root)}/`.startsWith(posix.join(path, '/'))) return '.';
        const holder = this.projectAt(nativePath(kind === 'edit' ? path : posix.dirname(path)));
        const names = holder.name === name ? within(path, holder.root) : [];
        return names.length ? names : within(path, root);
      });
      return [...new Set(names)];
    };
    return { home: portable(this.#place.home), locate, disk: this.#disk, ...factsOf(root, this.#place.env) };
  }
}
