import { type Dirent, existsSync, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { readOptional } from '../base/files.ts';
import { findCheckout, realPath } from '../base/git.ts';
import type { Place } from '../base/locations.ts';
import { matcher } from '../base/patterns.ts';
import { isWithin, type Project, projectAt } from '../base/project.ts';
import { remembering } from '../base/remembering.ts';
import type { Disk, Site } from '../rules/attempt.ts';

/** The most entries that are looked at under one folder. */
const MOST_ENTRIES = 20_000;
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

const entriesOf = (folder: string): Dirent[] => tried(() => readdirSync(folder, { withFileTypes: true })) ?? [];

/** Where a write would land. Unlike `realPath`, it follows links to a file that does not exist yet. */
function destination(path: string, links = { left: MOST_LINKS }): string {
  const parent = dirname(path);
  if (parent === path || existsSync(path)) return realPath(path);
  const here = join(destination(parent, links), basename(path));
  const isLink = tried(() => lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink());
  return isLink && links.left-- > 0 ? destination(resolve(dirname(here), readlinkSync(here)), links) : here;
}

function filesIn(top: string): string[] {
  if (!disk.isFolder(top)) return [top];
  const files: string[] = [];
  const folders = INSTALLED.test(basename(top)) ? [] : [top.replace(/(?<=.)\/$/, '')];
  for (const folder of folders)
    for (const entry of entriesOf(folder)) {
      if (files.length + folders.length > MOST_ENTRIES) return files;
      if (!entry.isDirectory()) files.push(`${folder}/${entry.name}`);
      else if (!INSTALLED.test(entry.name)) folders.push(`${folder}/${entry.name}`);
    }
  return files;
}

function expand(pattern: string): string[] {
  return pattern.split('/').reduce<string[]>(
    (folders, part) => {
      if (!/[*?[]/.test(part)) return folders.map((folder) => join(folder, part));
      const matches = matcher([part]);
      const isMeant = (name: string): boolean => (part[0] === '.' || name[0] !== '.') && matches(name);
      const found = folders.flatMap((folder) =>
        entriesOf(folder).flatMap(({ name }) => (isMeant(name) ? join(folder, name) : [])),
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
  const linked = disk.isFolder(entry) ? undefined : /^gitdir: (.+)/.exec(readOptional(entry) ?? '')?.[1];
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

const disk: Disk = {
  read: readOptional,
  isFolder: (path) => tried(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) === true,
  expand,
  filesIn,
  branchAt,
  remoteOf,
};

/** The projects on this machine as they are now, for one action. Paths are absolute. */
export class Machine {
  readonly #home: string;
  readonly #disk: Disk = { ...disk, filesIn: remembering(filesIn) };
  readonly projectAt: (folder: string) => Project;

  constructor({ env, home }: Place) {
    this.#home = home;
    this.projectAt = remembering((folder) => projectAt(folder, env));
  }

  /** The path as written, and where it leads. */
  spellings(given: string, follows: boolean): string[] {
    const path = resolve(given);
    const inFolder = join(destination(dirname(given)), basename(given));
    // With a slash at its end, even a deletion goes through a link.
    return [...new Set([path, inFolder, ...(follows || given.endsWith('/') ? [destination(inFolder)] : [])])];
  }

  /** Knows the project's files in any of its worktrees and clones, and through links. */
  siteOf({ name, root }: Project): Site {
    const locate: Site['locate'] = (given, kind) => {
      const names = this.spellings(given.startsWith('/') ? given : join(root ?? '/', given), kind === 'edit').flatMap(
        (path) => {
          if (root && kind === 'delete' && isWithin(root, path)) return '.';
          const holder = this.projectAt(dirname(path));
          const top = holder.name === name && holder.root && isWithin(path, holder.root) ? holder.root : root;
          return top && isWithin(path, top) ? relative(top, path) || '.' : [];
        },
      );
      return [...new Set(names)];
    };
    return { home: this.#home, locate, disk: this.#disk };
  }
}
