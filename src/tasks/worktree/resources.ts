import { mkdirSync, mkdtempSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as v from 'valibot';
import type { Context } from '../../base/context.ts';
import { shortHash } from '../../base/hash.ts';
import { tempFolder } from '../../base/locations.ts';
import { objectName, removeRecord, StateFile } from '../../base/state-file.ts';
import { TASK_STATE } from '../../config/task-ownership.ts';
import type { Repository } from '../../git/repository.ts';
import { withIndexOf } from '../../git/status.ts';
import { commandEnv, explained, runShell } from '../jobs/shell-command.ts';
import { isOccupied, removeIfEmpty, removeTree } from './folders.ts';
import { withRegistrations } from './records.ts';

const entry = v.object({
  task: v.string(),
  name: v.string(),
  handle: v.string(),
  /** Its place in the order of creation. */
  order: v.number(),
  /** False until its create command has passed. */
  created: v.boolean(),
  destroy: v.nullable(v.string()),
  values: v.record(v.string(), v.string()),
  seconds: v.number(),
  gc: v.boolean(),
  path: v.string(),
  /** The commit whose files the destroy command may need. */
  commit: objectName,
});

export type Resource = v.InferOutput<typeof entry>;

const LEDGER = new StateFile(entry);

export const ledgerPath = (repository: Repository, { task, name }: Pick<Resource, 'task' | 'name'>): string =>
  repository.shared(TASK_STATE.resources, `${task}-${shortHash(name)}.json`);

/** The newest first, which is the order in which to destroy them. */
export const ledgerOf = (repository: Repository): Resource[] =>
  LEDGER.all(repository.shared(TASK_STATE.resources)).sort((a, b) => b.order - a.order);

export const saveResource = (repository: Repository, resource: Resource): void =>
  LEDGER.write(ledgerPath(repository, resource), resource);

/**
 * A stand-in for a worktree that has gone: the commit's files, at the old path if that is free. In the main checkout,
 * a command such as `npm run db:drop` or `docker compose down` would destroy the person's own.
 */
async function inStandIn<T>(
  context: Context,
  home: Repository,
  { path, commit }: Resource,
  work: (folder: string) => Promise<T>,
): Promise<T> {
  const scratch = isOccupied(path) ? mkdtempSync(join(tempFolder(context), 'reins-reclaim-')) : null;
  const folder = scratch ? join(scratch, basename(path)) : path;
  mkdirSync(folder, { recursive: true });
  try {
    const args = [`--git-dir=${home.commonDir}`, `--work-tree=${folder}`, '-C', folder, 'checkout-index', '--all'];
    if (home.commitOf(commit)) withIndexOf(home, commit, (env) => home.run(args, { env }));
    return await work(folder);
  } finally {
    removeTree(scratch ?? folder);
    // Git may be about to make another worktree in there.
    await withRegistrations(home, () => removeIfEmpty(dirname(path)));
  }
}

/** `worktree` is null if it has gone. Returns why it failed, in which case the ledger keeps it. */
export async function destroyResource(
  context: Context,
  home: Repository,
  resource: Resource,
  worktree: string | null,
): Promise<string | null> {
  const { name, destroy, values, seconds } = resource;
  if (destroy) {
    context.progress(`Destroying ${name}`);
    const runIn = (cwd: string): ReturnType<typeof runShell> =>
      runShell(context, {
        name: `destroy-${name}`,
        commands: [destroy],
        cwd,
        seconds,
        env: commandEnv(home, { ...values, REINS_WORKTREE_PATH: cwd }),
      });
    const result = await (worktree ? runIn(worktree) : inStandIn(context, home, resource, runIn));
    if (result.ended !== 'passed')
      return `${explained(`Destroying the resource ${name}`, result, destroy)}\n  If it is gone already, delete ${ledgerPath(home, resource)}`;
  }
  removeRecord(ledgerPath(home, resource));
  return null;
}

/** Returns the failures. */
export async function destroyResourcesOf(
  context: Context,
  home: Repository,
  task: string,
  worktree: string | null,
): Promise<string[]> {
  const failures: string[] = [];
  for (const resource of ledgerOf(home).filter((candidate) => candidate.task === task)) {
    const failure = await destroyResource(context, home, resource, worktree);
    if (failure) failures.push(failure);
  }
  return failures;
}
