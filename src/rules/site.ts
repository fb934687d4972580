import { posix } from 'node:path';
import type { FileChange } from '../shell/file-change.ts';
import type { Disk } from '../shell/ground.ts';
import { ignoresCase, portablePath } from '../shell/words.ts';

/** What rules may ask about the project. Every path is absolute, in the form that `portablePath` gives. */
export interface Site {
  /** What `~` stands for. */
  home: string;
  /**
   * A path's names from the top of the project, where the top itself is `.`. None if it is not the project's. An edit
   * goes through a link, and a deletion takes only the link.
   */
  locate(path: string, kind: FileChange['kind']): string[];
  /** Whether Git had this file, named from the top, at that time. Without a time, whether the last commit has it. */
  isCommitted(name: string, time?: number): boolean;
  /** The scripts of the package.json that serves this folder, named from the top. */
  scriptsIn(folder: string): Record<string, unknown>;
  /** Absent for an action in the past. */
  disk?: Disk;
}

/** A project known only by the tops of its working trees, as in history or a diff. It reads no file. */
export function siteAt(tops: string[], home = ''): Site {
  const comparable = (path: string): string => (ignoresCase(path) ? path.toLowerCase() : path);
  // A worktree may lie inside another.
  const roots = tops.map((top) => comparable(portablePath(top))).sort((a, b) => b.length - a.length);
  return {
    home: portablePath(home),
    locate(given) {
      const path = posix.normalize(given).replace(/(?<=.)\/$/, '');
      const root = roots.find((top) => `${comparable(path)}/`.startsWith(`${top}/`));
      return root ? [path.slice(root.length + 1) || '.'] : [];
    },
    isCommitted: () => true,
    scriptsIn: () => ({}),
  };
}
