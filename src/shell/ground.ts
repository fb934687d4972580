import { posix } from 'node:path';

/** The files as they are before a command runs. */
export interface Disk {
  /** Null for what is not a text file. */
  read(path: string): string | null;
  exists(path: string): boolean;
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

/** Where a command line starts. Every path is in the form that `portablePath` gives. */
export interface Ground {
  cwd: string;
  /** What `~` stands for. */
  home: string;
  /** The top of the working tree that holds `cwd`. */
  top: string;
  /** Absent for a command in the past. */
  disk?: Disk;
}

const TOP = /^\$(?:\(git rev-parse --show-toplevel\)|\{?CLAUDE_PROJECT_DIR\}?)/;

export function absolutePath({ cwd, home, top }: Ground, path: string): string {
  if (TOP.test(path)) return posix.join(top, path.replace(TOP, ''));
  if (/^~(?:\/|$)/.test(path)) return posix.join(home || '/~', path.slice(1));
  // What another variable holds is not known, so it is nowhere in the project.
  if (path.startsWith('$')) return `/${path}`;
  return path.startsWith('/') ? path : posix.join(cwd, path);
}
