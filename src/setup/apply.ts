import { accessSync, constants, existsSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { failed, ifWritable, isSystemError, ReinsError, refused } from '../base/errors.ts';
import { listFolder, readBytes, temporaryFor, writeAtomic } from '../base/files.ts';
import { withLock } from '../base/lock.ts';
import { isUnwritable } from '../base/sqlite.ts';
import { MERGE_DRIVER } from '../config/ownership.ts';
import { git, realPath } from '../git/git.ts';
import { isWithin } from '../git/project.ts';
import { type Change, FILE_LIMIT, sameBytes } from './draft.ts';
import { applyFetchMapping } from './fetch-mapping.ts';
import { compiledRecord, recordWith } from './instructions/edits.ts';
import { leftoversOf, type Plan } from './plan.ts';
import type { Scope } from './scope.ts';

const ATTEMPTS = 4;

/** Throws the system's own error for the first file that could not be written, before any is. */
function requireWritable(changes: Change[]): void {
  for (const { file, path } of changes) {
    let folder = dirname(file);
    while (!existsSync(folder)) folder = dirname(folder);
    if (!statSync(folder).isDirectory())
      throw failed('not_a_folder', `${path} cannot be written, because ${folder} is a file. Move it out of the way.`);
    accessSync(folder, constants.W_OK);
  }
}

function write({ path, file, before, after, mode }: Change, shared: boolean): void {
  const guard = (): void => {
    if (sameBytes(readBytes(file, FILE_LIMIT), before)) return;
    throw refused(
      'concurrent_change',
      `${path} keeps being changed by another program. Run this again once it has finished.`,
    );
  };
  if (after) {
    const present = statSync(file, { throwIfNoEntry: false });
    writeAtomic(file, after, { shared, guard, mode: present ? present.mode & 0o7777 : mode });
  } else {
    guard();
    rmSync(file);
  }
}

/** Removes a folder if it is empty, and then those above it. */
export function prune(start: string, top: string, kept: string[] = [], leftovers: string[] = []): void {
  for (
    let folder = start;
    folder !== top && isWithin(folder, top) && !kept.includes(folder);
    folder = dirname(folder)
  ) {
    const files = listFolder(folder).map(({ name }) => join(folder, name));
    if (!files.every((file) => leftovers.includes(file))) return;
    for (const file of files) rmSync(file);
    if (existsSync(folder)) rmdirSync(folder);
  }
}

function pruneIn({ installation, keptFolders }: Plan, folder: string, outside?: string): void {
  const top = outside ?? realPath(installation.scope.base);
  const kept = keptFolders.map((path) => resolve(top, path));
  prune(folder, top, kept, leftoversOf(installation));
}

/** Removes the temporary files of a run that was killed. */
function tidy(plan: Plan): void {
  const seen = new Set(plan.installation.draft.seen);
  for (const folder of new Set([...seen].map(dirname))) {
    const left = listFolder(folder).filter(({ name }) => seen.has(join(folder, temporaryFor(name) ?? '/')));
    for (const { name } of left) rmSync(join(folder, name), { force: true });
    if (left.length) pruneIn(plan, folder);
  }
}

function configureDriver({ installation: { scope, context }, driver, warnings }: Plan): void {
  if (!driver) return;
  const args =
    driver === 'set' ? [`merge.${MERGE_DRIVER}.driver`, 'true'] : ['--remove-section', `merge.${MERGE_DRIVER}`];
  if (git(['config', '--local', ...args], scope.base, context.env) === null)
    warnings.push(
      `Git's settings in ${basename(scope.checkout?.commonDir ?? '')}/config could not be changed. Run: git config ${args.join(' ')}`,
    );
}

export function rememberCompiled({ installation: { scope }, placed }: Plan): void {
  const record = scope.checkout && recordWith(scope, placed.compiled);
  if (record) ifWritable(() => writeAtomic(compiledRecord(scope), record));
}

/** Without the lock, each write still checks that its file is as it was read. */
async function exclusively<T>(scope: Scope, work: () => Promise<T>): Promise<T> {
  let started = false;
  try {
    return await withLock(scope.lock, () => {
      started = true;
      return work();
    });
  } catch (error) {
    if (started || !(isSystemError(error) || isUnwritable(error))) throw error;
    return work();
  }
}

/** Adds each change to `made`. Returns the refusal if another program has changed a file since the plan was made. */
function writeAll(plan: Plan, made: Change[]): ReinsError | null {
  try {
    for (const change of plan.changes) {
      write(change, plan.installation.scope.checkout !== null);
      made.push(change);
      if (!change.after) pruneIn(plan, dirname(change.file), change.outside);
    }
    return null;
  } catch (error) {
    if (error instanceof ReinsError && error.kind === 'concurrent_change') return error;
    throw error;
  }
}

function configureGit(plan: Plan): void {
  const { scope, context } = plan.installation;
  configureDriver(plan);
  if (scope.checkout) plan.warnings.push(...applyFetchMapping(scope.checkout, context.env, plan.mapping));
}

/**
 * Plans afresh and writes. If another program changes a file meanwhile, the plan is made again from what it wrote.
 * Returns the last plan, with every change that was made.
 */
export function carryOut(scope: Scope, plan: () => Promise<Plan>): Promise<Plan> {
  return exclusively(scope, async () => {
    const made: Change[] = [];
    const warnings: string[] = [];
    for (let attempt = 1; ; attempt++) {
      const current = await plan();
      requireWritable(current.changes);
      rememberCompiled(current);
      const conflict = writeAll(current, made);
      if (conflict) {
        if (attempt === ATTEMPTS) throw conflict;
        warnings.push(...current.warnings);
        continue;
      }
      configureGit(current);
      const done = { ...current, changes: made, warnings: [...new Set([...warnings, ...current.warnings])] };
      tidy(done);
      return done;
    }
  });
}
