import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Env } from '../base/context.ts';
import { listFolder, readOptional } from '../base/files.ts';
import { fields, string, tryParse } from '../base/json.ts';
import { STATE } from '../config/ownership.ts';
import { TASK_STATE } from '../config/task-ownership.ts';
import { type Checkout, findCheckout, linkedWorktrees, mainCheckout } from '../git/git.ts';
import { isWithin, type Project, projectAt, projectOfCheckout, remoteName } from '../git/project.ts';

/** Where a repository has had worktrees: by Git's records, by ours of removed tasks, and where tasks go by default. */
function formerWorktrees(checkout: Checkout): string[] {
  const records = join(checkout.commonDir, STATE.folder, TASK_STATE.retired);
  const retired = listFolder(records).map(({ name }) => fields(tryParse(readOptional(join(records, name)))).path);
  return [
    ...linkedWorktrees(checkout),
    ...retired.map(string).filter(isAbsolute),
    `${mainCheckout(checkout)}.worktrees`,
  ];
}

/** Names the project of folders that history mentions, which may since have gone. */
export class ProjectResolver {
  readonly #env: Env;
  readonly #known = new Map<string, Project>();
  readonly #existing: string[];
  #worktrees: [folder: string, checkout: Checkout][] | undefined;

  /** The repositories among `folders` are the ones searched for records of removed worktrees. */
  constructor(env: Env, folders: Iterable<string>) {
    this.#env = env;
    this.#existing = [...new Set(folders)].filter((folder) => isAbsolute(folder) && existsSync(folder));
  }

  /** `remote` is the URL that the transcript recorded, if it did. */
  resolve(folder: string, remote: string | null): Project {
    const key = `${folder}\0${remote}`;
    const project = this.#known.get(key) ?? this.#find(folder, remote);
    this.#known.set(key, project);
    return project;
  }

  #find(folder: string, remote: string | null): Project {
    if (this.#existing.includes(folder)) return projectAt(folder, this.#env);
    if (remote) return { name: remoteName(remote), root: null };
    const checkout = isAbsolute(folder) ? (this.#ownerOfRemoved(folder) ?? findCheckout(folder)) : null;
    return checkout ? projectOfCheckout(checkout, this.#env) : { name: folder, root: null };
  }

  #ownerOfRemoved(folder: string): Checkout | undefined {
    if (!this.#worktrees) {
      const checkouts = this.#existing.flatMap((existing) => findCheckout(existing) ?? []);
      const repositories = new Map(checkouts.map((checkout) => [checkout.commonDir, checkout]));
      this.#worktrees = [...repositories.values()].flatMap((checkout) =>
        formerWorktrees(checkout).map((worktree): [string, Checkout] => [worktree, checkout]),
      );
    }
    return this.#worktrees.find(([worktree]) => isWithin(folder, worktree))?.[1];
  }
}
