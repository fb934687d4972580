/** Who may edit it, and whether reins may overwrite it. */
export type Bucket = 'project-owned' | 'shared' | 'generated' | 'provider-local';

/** How it says where it came from. */
export type Provenance = 'context-loaded' | 'comment-incapable' | 'comment-capable';

/** What `path` starts from, or what it names if it is not a file. */
export type Area = 'project' | 'user' | 'git' | 'git-setting' | 'ref' | 'data' | 'cache' | 'temp';

/** What it lasts as long as. Uninstall removes what lasts for the installation or for a worktree, and nothing else. */
export type Lifetime = 'installation' | 'worktree' | 'project' | 'user' | 'disposable' | '24 hours';

export interface Owned {
  area: Area;
  /** `*` stands for part of a name, and `**` for everything in a folder. */
  path: string;
  bucket: Bucket;
  provenance: Provenance | null;
  lifetime: Lifetime;
  purpose: string;
  /** The newest version of a JSON or JSON Lines record that carries it as `v`. `doctor` reads these. */
  format?: number;
}

export type Row = [path: string, purpose: string, format?: number];

export const inCommon = (rows: Row[]): Row[] => rows.map(([path, ...rest]) => [`reins/${path}`, ...rest]);

/** The main checkout's own directory is the common one. */
export const inEachCheckout = (rows: Row[]): Row[] =>
  inCommon(rows).flatMap(([path, ...rest]): Row[] => [
    [path, ...rest],
    [`worktrees/*/${path}`, ...rest],
  ]);

export const inEachTask = (rows: Row[]): Row[] =>
  inCommon(rows).map(([path, ...rest]) => [`worktrees/*/${path}`, ...rest]);

export const rows = (
  area: Area,
  bucket: Bucket,
  provenance: Provenance | null,
  lifetime: Lifetime,
  list: Row[],
): Owned[] =>
  list.map(([path, purpose, format]) => ({
    area,
    path,
    bucket,
    provenance,
    lifetime,
    purpose,
    ...(format && { format }),
  }));
