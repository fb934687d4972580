import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import * as v from 'valibot';
import type { Context } from '../../../base/context.ts';
import { failed, ReinsError, refused } from '../../../base/errors.ts';
import { listFolder, readBytes, temporaryFor, writeAtomic } from '../../../base/files.ts';
import { withLock } from '../../../base/lock.ts';
import { objectName, removeRecord, StateFile } from '../../../base/state-file.ts';
import { configPath } from '../../../config/config.ts';
import { GATE_STATE } from '../../../config/owned/gate.ts';
import { realPath } from '../../../git/git.ts';
import type { Repository } from '../../../git/repository.ts';
import { statusOf, uncommitted } from '../../../git/status.ts';
import { type LimitProposal, limitProposalSchema } from '../proof.ts';
import { withLimits } from './limit-edit.ts';
import { bindProposals, proposalsIn } from './proposals.ts';

// A limit changes in three steps: edit, commit, record. A journal comes first. Whoever finds one undoes an edit that
// was not committed, or records one that was.

const JOURNAL = new StateFile(
  v.object({
    parent: objectName,
    /** The file's bytes, in Base64. */
    before: v.string(),
    after: v.string(),
    /** Those that the new commit is to carry. */
    proposals: v.array(limitProposalSchema),
  }),
);

/** Where the settings are, which a symbolic link may put elsewhere. */
function settingsOf({ root }: Repository): { file: string; path: string } {
  const file = realPath(configPath(root));
  return { file, path: relative(root, file) };
}

const replace = (file: string, bytes: Buffer): void =>
  writeAtomic(file, bytes, { shared: true, mode: statSync(file).mode & 0o777 });

/** Returns what it did, if there was anything to do. Hold the lock. */
function settle(repository: Repository): 'recorded' | 'undone' | null {
  const journal = JOURNAL.read(repository.own(GATE_STATE.limitJournal));
  if (!journal) return null;
  const { parent, before, after, proposals } = journal;
  const { file, path } = settingsOf(repository);
  for (const { name } of listFolder(dirname(file)))
    if (temporaryFor(name) === basename(file)) removeRecord(join(dirname(file), name));
  const head = repository.commitOf('HEAD') ?? parent;
  const changed = repository.changedPaths(parent, head);
  const isCommitted = changed.includes(path);
  if (isCommitted && proposals.length) {
    // With anything else in it, the commit is not the one that was measured, and the proposals need renewing.
    const isOurs = changed.length === 1 && repository.commitOf(`${head}^`) === parent;
    bindProposals(repository, proposals, isOurs ? head : parent);
  } else if (!isCommitted && readBytes(file)?.toString('base64') === after) {
    repository.run(['--literal-pathspecs', 'reset', '--quiet', 'HEAD', '--', path]);
    replace(file, Buffer.from(before, 'base64'));
  }
  removeRecord(repository.own(GATE_STATE.limitJournal));
  return isCommitted ? 'recorded' : 'undone';
}

/** Clears up after a change of a limit that was killed, and says so. One that is still at work is left to it. */
export async function recoverLimits(repository: Repository): Promise<string[]> {
  if (!existsSync(repository.own(GATE_STATE.limitJournal))) return [];
  const outcome = await withLock(repository.own(GATE_STATE.limitLock), () => settle(repository), { waitMs: 0 }).catch(
    (error) => {
      if (error instanceof ReinsError && error.kind === 'lock_timeout') return null;
      throw error;
    },
  );
  if (!outcome) return [];
  return [
    `A change of a limit was cut short ${outcome === 'undone' ? 'before its commit, and is undone' : 'after its commit, and is now finished'}.`,
  ];
}

interface LimitChange {
  /** The commit that was measured. */
  parent: string;
  limits: { name: string; to: number }[];
  message: string;
  proposal?: LimitProposal;
}

/** Commits the settings with other limits, and nothing else. Returns the commit. */
export function commitLimits(context: Context, repository: Repository, change: LimitChange): Promise<string> {
  const { parent, limits, message, proposal } = change;
  const work = async (): Promise<string> => {
    settle(repository);
    const status = statusOf(repository);
    if (status.commit !== parent || uncommitted(status).length)
      throw failed('tree_drift', 'The checkout changed while it was measured, so no limit was changed.', 'git status');
    const { file, path } = settingsOf(repository);
    if (!repository.ask(['--literal-pathspecs', 'ls-files', '--error-unmatch', '--', path]))
      throw refused('not_tracked', `Git does not track ${path}, so a limit cannot be committed.`);
    const before = readFileSync(file);
    const after = await withLimits(before, limits);
    // Only a limit differs in the new commit, so what was proposed for its parent holds for it too.
    const carried = proposalsIn(repository).filter(({ commit }) => commit === parent);
    JOURNAL.write(repository.own(GATE_STATE.limitJournal), {
      parent,
      before: before.toString('base64'),
      after: after.toString('base64'),
      proposals: [...carried, ...(proposal ? [proposal] : [])],
    });
    try {
      replace(file, after);
      // Hooks inherit --literal-pathspecs, and would then misread their own patterns.
      repository.run(['commit', '--quiet', '--only', '--message', message, '--', `:(literal)${path}`]);
    } finally {
      settle(repository);
    }
    return repository.run(['rev-parse', 'HEAD']);
  };
  return withLock(repository.own(GATE_STATE.limitLock), work, {
    onWait: () => context.progress('Waiting for another change of a limit'),
  });
}
