import { EXIT, isSystemError, messageOf, ReinsError } from '../../base/errors.ts';
import { type Repository, short } from '../../git/repository.ts';
import { unfinishedOperation } from '../../git/status.ts';
import { materialize } from '../agent-files.ts';
import { configIn } from '../config.ts';
import { checksOf } from '../gate/checks.ts';
import type { LandingRecord } from '../gate/landing-record.ts';
import { attachNote } from '../gate/notes.ts';
import { jobFailure } from '../gate/report.ts';
import { hasPassed, jobEnv, runChecks } from '../gate/schedule.ts';
import { acceptCommand, goTo, reproducer, type Situation } from '../situation.ts';
import { clearIntegrations } from '../worktree/create.ts';
import { ignoredChanges } from '../worktree/ignored.ts';
import { uncommittedIn } from '../worktree/obstacles.ts';
import { provision } from '../worktree/provision.ts';
import { taskCalled } from '../worktree/records.ts';
import { removeTask, settle } from '../worktree/remove.ts';
import { recordException } from './exception.ts';
import { endGrant } from './grant.ts';
import { type Journal, type Landing, removeJournal, removeMarker, targetOf } from './journal.ts';
import { leaveQueue } from './queue.ts';
import { syncCheckout, trunkCheckout } from './trunk-checkout.ts';

// What follows once the trunk has moved. Each step can be run again, and none undoes the landing.

export interface Landed {
  task: string | null;
  /** The trunk's commit after the landing. */
  commit: string;
  /** It is a merge with the trunk, proved in an integration worktree. Null if that is no longer on record. */
  integrated: boolean | null;
  /** What let it land. Null if that is now only in its note. */
  authority: LandingRecord['authority'] | 'emergency' | null;
  /** The task's worktree and branch are gone. */
  removed: boolean;
  /** The ignored paths, new or changed since set-up, that the worktree had. A warning says where they are kept. */
  ignored: string[];
}

export const landedEarlier = (task: string | null, commit: string, removed = true): Landed => ({
  task,
  commit,
  integrated: null,
  authority: null,
  removed,
  ignored: [],
});

const authorityOf = (journal: Journal): Landed['authority'] =>
  'proof' in journal ? (journal.proof.landing?.authority ?? 'consent') : 'emergency';

async function tendCheckout({ context }: Situation, worktree: Repository): Promise<string[]> {
  try {
    const { config } = await configIn(worktree);
    const warnings = [
      ...(await materialize(context, worktree)),
      ...(await provision({ context, worktree, config, identity: null }, false)),
    ];
    const smoke = checksOf(config).filter(({ name }) => name === 'smoke');
    const jobs = smoke.length
      ? await runChecks(context, smoke, { repository: worktree, env: jobEnv(worktree, {}), failFast: true })
      : [];
    if (!jobs.every(hasPassed)) throw jobFailure(jobs, reproducer(worktree.root, {}), 'reins status');
    return warnings;
  } catch (error) {
    if (!(error instanceof ReinsError)) throw error;
    return [`The change has landed, but ${worktree.root} is not in working order. ${error.message}`];
  }
}

const OBSTACLES = ['nested_work', 'not_kept', 'resource_failed', 'worktree_locked'];

async function cleanUp(
  { context, home, warnings }: Situation,
  { journal }: Landing,
): Promise<Pick<Landed, 'removed' | 'ignored'>> {
  const task = journal.task ? taskCalled(home, journal.task) : undefined;
  const kept = (why?: string): Pick<Landed, 'removed' | 'ignored'> => {
    if (why) warnings.push(`The worktree ${task?.root} stays. ${why}`);
    return { removed: false, ignored: [] };
  };
  if (!task) return kept();
  const worktree = task.present ? home.at(task.root) : null;
  const isAsSubmitted = task.head === task.branch && home.commitOf(`refs/heads/${task.branch}`) === journal.submitted;
  if (!isAsSubmitted || (worktree && (uncommittedIn(worktree).length || unfinishedOperation(worktree))))
    return kept('It has newer work, which has not landed.');
  const ignored = worktree ? ignoredChanges(worktree) : [];
  try {
    warnings.push(
      ...(await removeTask(context, home, task, { deleteAt: journal.submitted, landed: targetOf(journal) })),
    );
    return { removed: true, ignored };
  } catch (error) {
    if (error instanceof ReinsError && OBSTACLES.includes(error.kind)) return kept(error.message);
    throw error;
  }
}

/** Says that the trunk has moved, whatever went wrong afterwards. */
export async function afterLanding<T>(
  { home }: Situation,
  of: { task: string | null; branch: string | null },
  commit: string,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ReinsError || isSystemError(error))) throw error;
    const message = `${of.task ?? of.branch} has landed as ${short(commit)}, but the landing is not finished. ${messageOf(error)}`;
    const payload = error instanceof ReinsError ? { ...error.payload, cause: error.kind } : {};
    throw new ReinsError('partial_acceptance', EXIT.failed, message, `${goTo(home.root)} && ${acceptCommand(of)}`).with(
      { ...payload, landed: true, commit },
    );
  }
}

/** A landing ends the task's grant and its place in the queue, whatever its authority was, and though the worktree may stay. */
export function spend({ journal, keeper }: Landing): void {
  if (!journal.task) return;
  endGrant(keeper.gitDir);
  leaveQueue(keeper.gitDir);
}

/** It needs the landing lock and the task's. */
export function finishLanding(situation: Situation, landing: Landing): Promise<Landed> {
  const { home, warnings } = situation;
  const { journal } = landing;
  const { task, submitted, trunk } = journal;
  const commit = targetOf(journal);
  return afterLanding(situation, journal, commit, async () => {
    spend(landing);
    warnings.push(...(await syncCheckout(home, landing)));
    await ('proof' in journal ? attachNote(home, journal.proof) : recordException(home, journal.exception));
    const checkout = trunkCheckout(home, trunk);
    if (checkout) warnings.push(...(await tendCheckout(situation, checkout)));
    warnings.push(...(await clearIntegrations(situation.context, home)));
    removeMarker(home, landing);
    const outcome = await cleanUp(situation, landing);
    removeJournal(landing);
    return { task, commit, integrated: commit !== submitted, authority: authorityOf(journal), ...outcome };
  });
}

/** Completes the removal of a landed task, if a kill cut that short after the folder had gone. */
export async function finishRemoval(situation: Situation, id: string, commit: string): Promise<Landed | null> {
  const { context, home, warnings } = situation;
  const settled = await afterLanding(situation, { task: id, branch: null }, commit, () => settle(context, home, id));
  warnings.push(...(settled?.warnings ?? []));
  return taskCalled(home, id) ? null : landedEarlier(id, commit);
}
