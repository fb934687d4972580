import { EXIT, isSystemError, messageOf, ReinsError } from '../../base/errors.ts';
import { unfinishedOperation } from '../../base/git-status.ts';
import { type Repository, short } from '../../base/repository.ts';
import { configIn } from '../../base/task-config.ts';
import { shellWord } from '../../base/text.ts';
import { attachNote, checksOf, hasPassed, jobEnv, jobFailure, runChecks } from '../../gate/index.ts';
import {
  clearIntegrations,
  ignoredChanges,
  provision,
  removeTask,
  settle,
  taskCalled,
  uncommittedIn,
} from '../../worktree/index.ts';
import { materialize } from '../agent-files.ts';
import { goTo, reproducer, type Situation } from '../situation.ts';
import { type Landing, removeJournal, removeMarker } from './journal.ts';
import { syncCheckout, trunkCheckout } from './trunk-checkout.ts';

// What follows once the trunk has moved. Each step can be run again, and none undoes the landing.

export interface Landed {
  task: string | null;
  /** The trunk's commit after the landing. */
  commit: string;
  /** It is a merge with the trunk, proved in an integration worktree. Null if that is no longer on record. */
  integrated: boolean | null;
  /** The task's worktree and branch are gone. */
  removed: boolean;
  /** The ignored paths, new or changed since set-up, that went with the worktree. */
  ignored: string[];
}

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
      ...(await removeTask(context, home, task, { deleteAt: journal.submitted, landed: journal.proof.commit })),
    );
    return { removed: true, ignored };
  } catch (error) {
    if (error instanceof ReinsError && ['nested_work', 'resource_failed', 'worktree_locked'].includes(error.kind))
      return kept(error.message);
    throw error;
  }
}

/** Says that the trunk has moved, whatever went wrong afterwards. */
export async function afterLanding<T>(
  { home }: Situation,
  name: string,
  commit: string,
  work: () => Promise<T>,
): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ReinsError || isSystemError(error))) throw error;
    const message = `${name} has landed as ${short(commit)}, but the landing is not finished. ${messageOf(error)}`;
    const payload = error instanceof ReinsError ? { ...error.payload, cause: error.kind } : {};
    throw new ReinsError(
      'partial_acceptance',
      EXIT.failed,
      message,
      `${goTo(home.root)} && reins accept ${shellWord(name)}`,
    ).with({ ...payload, landed: true, commit });
  }
}

/** It needs the landing lock and the task's. */
export function finishLanding(situation: Situation, landing: Landing): Promise<Landed> {
  const { home, warnings } = situation;
  const { task, branch, submitted, trunk, proof } = landing.journal;
  return afterLanding(situation, task ?? branch, proof.commit, async () => {
    warnings.push(...(await syncCheckout(home, landing)));
    await attachNote(home, proof);
    const checkout = trunkCheckout(home, trunk);
    if (checkout) warnings.push(...(await tendCheckout(situation, checkout)));
    warnings.push(...(await clearIntegrations(situation.context, home)));
    removeMarker(home, landing);
    const outcome = await cleanUp(situation, landing);
    removeJournal(landing);
    return { task, commit: proof.commit, integrated: proof.commit !== submitted, ...outcome };
  });
}

/** Completes the removal of a landed task, if a kill cut that short after the folder had gone. */
export async function finishRemoval(situation: Situation, id: string, commit: string): Promise<Landed | null> {
  const { context, home, warnings } = situation;
  const settled = await afterLanding(situation, id, commit, () => settle(context, home, id));
  warnings.push(...(settled?.warnings ?? []));
  return taskCalled(home, id) ? null : { task: id, commit, integrated: null, removed: true, ignored: [] };
}
