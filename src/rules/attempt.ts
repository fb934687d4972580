import { posix } from 'node:path';

/** What is done to a file or a folder. A path is absolute, or else from the top of the project. */
export type Change =
  /** `added` has the lines that are new. If it is the `whole` file, those that the file has now do not count. */
  { kind: 'edit'; path: string; added: string; whole?: boolean } | { kind: 'delete'; path: string };

/** Something that an agent does, or is about to. */
export type Attempt = { kind: 'command'; command: string; cwd: string } | Change;

/** The files as they are before the attempt. */
export interface Disk {
  /** Null for what is not a text file. */
  read(path: string): string | null;
  isFolder(path: string): boolean;
  /** The paths that a shell pattern stands for. */
  expand(pattern: string): string[];
  /** The files in a folder at any depth, or the file itself, without installed packages and up to a limit. */
  filesIn(path: string): string[];
  /** The branch that is checked out there, if any. */
  branchAt(folder: string): string | undefined;
  /** The remote that a push of this branch goes to when it names none. */
  remoteOf(folder: string, branch: string): string;
}

/** How paths relate to the project. */
export interface Site {
  /** What `~` stands for. */
  home: string;
  /**
   * A path's names from the top of the project, where the top itself is `.`. None if it is not the project's. An edit
   * goes through a link, and a deletion takes only the link.
   */
  locate(path: string, kind: Change['kind']): string[];
  /** Absent for an attempt in the past. */
  disk?: Disk;
}

/** A project known only by the tops of its working trees, as in history or a diff. It reads no file. */
export const siteAt = (roots: string[], home = ''): Site => ({
  home,
  locate(given) {
    const path = posix.normalize(given).replace(/(?<=.)\/$/, '');
    if (!path.startsWith('/')) return /^\.\.(?:\/|$)/.test(path) ? [] : [path];
    const holders = roots.filter((root) => path === root || path.startsWith(`${root}/`));
    // A worktree may lie inside another.
    const root = holders.sort((a, b) => b.length - a.length)[0];
    return root ? [path.slice(root.length + 1) || '.'] : [];
  },
});

/** The lines of `after` beyond those of `before`. One that only moved or changed its indentation is not new. */
export function newLines(before: string[], after: string[]): string {
  const had = new Map<string, number>();
  for (const line of before) had.set(line.trim(), (had.get(line.trim()) ?? 0) + 1);
  return after
    .filter((line) => {
      const left = had.get(line.trim());
      if (left) had.set(line.trim(), left - 1);
      return !left;
    })
    .join('\n');
}
