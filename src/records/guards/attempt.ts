import { posix } from 'node:path';

/** Something that an agent does, or is about to. A path is absolute, or else from the top of the project. */
export type Attempt =
  | { kind: 'command'; command: string; cwd: string }
  /** `added` has the lines that are new. */
  | { kind: 'edit'; path: string; added: string }
  | { kind: 'delete'; path: string };

/** How paths relate to the project. */
export interface Site {
  /** What `~` stands for. */
  home: string;
  /** A path's names from the top of the project, where the top itself is `.`. None if it is not the project's. */
  locate(path: string): string[];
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
