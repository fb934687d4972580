import { randomBytes } from 'node:crypto';
import { refused } from '../../base/errors.ts';
import { withLock } from '../../base/lock.ts';
import { short } from '../../base/repository.ts';
import { TASK_STATE } from '../../base/task-ownership.ts';
import type { Proof } from '../../gate/index.ts';
import { allPending, idFor, retiredPaths, tasksOf, withTask } from '../../worktree/index.ts';
import { findNamed, type Situation } from '../situation.ts';
import { afterLanding, finishLanding, finishRemoval, type Landed } from './finish.ts';
import { integrate, landsAsItIs } from './integrate.ts';
import {
  hasLanded,
  hasMarker,
  type Landing,
  moveTrunk,
  openLandings,
  removeJournal,
  removeMarker,
  saveJournal,
} from './journal.ts';
import { commandFor, type Submission, submissionOf } from './submission.ts';
import { requireRoom, syncCheckout, trunkCheckout } from './trunk-checkout.ts';

/** Against a trunk that something other than reins keeps moving. */
const ATTEMPTS = 2;

/** The person's consent, as the Proof's note records it. */
export type Authority = Pick<NonNullable<Proof['landing']>, 'time' | 'relayedBy'>;

/** Landings take turns from start to finish, so each is proved against the trunk that it lands on. */
export const inTurn = <T>({ context, home }: Situation, work: () => Promise<T>): Promise<T> =>
  withLock(home.shared(TASK_STATE.locks, 'landing.lock'), work, {
    waitMs: Number.POSITIVE_INFINITY,
    onWait: () => context.progress('Waiting for another landing'),
  });

const holding = <T>(
  { context, home }: Situation,
  task: string | null | undefined,
  work: () => Promise<T>,
): Promise<T> => (task ? withTask(context, home, task, work) : work());

/** Which earlier landings a command is about: those of one task or branch, or all. */
export type Wanted = (task: string | null, branch: string | null) => boolean;

export const hasUnfinished = ({ home }: Situation, wanted: Wanted): boolean =>
  openLandings(home).some(({ journal }) => wanted(journal.task, journal.branch)) ||
  allPending(home).some(({ id, branch, landed }) => landed && wanted(id, branch));

/** Finishes the landings that moved the trunk, and forgets those that did not. Call it in turn. */
export async function finishEarlier(situation: Situation, wanted: Wanted): Promise<Landed[]> {
  const { home, warnings } = situation;
  const finished: Landed[] = [];
  for (const { id, branch, landed } of allPending(home)) {
    const outcome =
      landed && wanted(id, branch) && (await holding(situation, id, () => finishRemoval(situation, id, landed)));
    if (outcome) finished.push(outcome);
  }
  for (const landing of openLandings(home)) {
    const { task, branch, trunk, proof } = landing.journal;
    if (!wanted(task, branch)) continue;
    if (hasLanded(home, landing))
      finished.push(await holding(situation, task, () => finishLanding(situation, landing)));
    else {
      if (hasMarker(home, landing))
        warnings.push(
          `${branch} landed earlier as ${short(proof.commit)}, and ${trunk} has been moved off that commit since.`,
        );
      removeMarker(home, landing);
      removeJournal(landing);
    }
  }
  return finished;
}

/** A task that has landed and gone, for a command that is repeated. */
export function landedBefore({ context, home }: Situation, name: string, prefix: string): Landed | null {
  if (findNamed(tasksOf(home), name) || home.ask(['show-ref', '--verify', `refs/heads/${name}`])) return null;
  const id = idFor(name.startsWith(prefix) ? name.slice(prefix.length) : name);
  const commit = retiredPaths(home, context.now()).find((retired) => retired.id === id)?.landed;
  return commit ? { task: id, commit, integrated: null, removed: true, ignored: [] } : null;
}

/** After a kill the trunk's checkout may be behind the trunk, and would look as if it had uncommitted changes. */
async function catchUp(situation: Situation): Promise<void> {
  const { home, warnings } = situation;
  for (const landing of openLandings(home).filter((open) => hasLanded(home, open))) {
    const { task, branch, proof } = landing.journal;
    warnings.push(...(await afterLanding(situation, task ?? branch, proof.commit, () => syncCheckout(home, landing))));
  }
}

/** Moves the trunk to a proved commit. Null if it is no longer where that commit was proved against. */
async function transact(
  situation: Situation,
  submission: Submission,
  proof: Proof,
  authority: Authority,
): Promise<Landing | null> {
  const { home } = situation;
  const { branch, trunk, task, worktree } = submission;
  const hasMoved = (): boolean => home.commitOf(trunk.ref) !== trunk.commit;
  if (hasMoved()) return null;
  if (!home.contains(proof.commit, trunk.commit) || !home.contains(proof.commit, submission.proof.commit))
    throw refused(
      'not_a_fast_forward',
      `${short(proof.commit)} lacks commits of ${trunk.name} or ${branch}. A Git hook or a set-up step must have changed HEAD.`,
    );
  const checkout = trunkCheckout(home, trunk.name);
  if (checkout) await requireRoom(checkout, trunk.commit, proof.commit);
  const [from, submitted] = [trunk.commit, submission.proof.commit];
  const { root, gitDir } = worktree ?? home;
  const landing: Landing = {
    keeper: { root, gitDir },
    journal: {
      id: randomBytes(8).toString('hex'),
      task: task?.id ?? null,
      branch,
      submitted,
      trunk: trunk.name,
      from,
      proof: { ...proof, landing: { from, submitted, ...authority } },
      synced: false,
    },
  };
  saveJournal(landing);
  try {
    moveTrunk(home, landing);
  } catch (error) {
    if (!hasLanded(home, landing)) {
      removeJournal(landing);
      if (hasMoved()) return null;
      throw error;
    }
  }
  // At once, so that the checkout is behind its branch for as short a time as can be.
  situation.warnings.push(
    ...(await afterLanding(situation, task?.id ?? branch, proof.commit, () => syncCheckout(home, landing))),
  );
  return landing;
}

/** Lands the commit that the person agreed to, or its proved merge with the trunk. Call it in turn. */
export function land(situation: Situation, agreed: Submission, authority: Authority): Promise<Landed> {
  const { home } = situation;
  return holding(situation, agreed.task?.id, async () => {
    await catchUp(situation);
    // One checkout keeps one journal, and several plain branches may share a checkout.
    const occupant = openLandings(home).find(({ keeper }) => keeper.gitDir === (agreed.worktree ?? home).gitDir);
    if (occupant) await finishEarlier(situation, (_, branch) => branch === occupant.journal.branch);
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const submission = submissionOf(situation, agreed.branch);
      const { proof, trunk, branch } = submission;
      if (proof.commit !== agreed.proof.commit)
        throw refused(
          'submission_changed',
          `${branch} has moved to ${short(proof.commit)}, and the consent was for ${short(agreed.proof.commit)}.`,
          commandFor(situation, submission, 'reins accept'),
        );
      const checkout = trunkCheckout(home, trunk.name);
      const asItIs = await landsAsItIs(situation, submission);
      // Before the jobs take their time.
      if (checkout && !asItIs) await requireRoom(checkout, trunk.commit, trunk.commit);
      const move = (proved: Proof): Promise<Landing | null> => transact(situation, submission, proved, authority);
      const landing = await (asItIs ? move(proof) : integrate(situation, submission, move));
      if (landing) return finishLanding(situation, landing);
    }
    throw refused(
      'trunk_moved',
      `${agreed.trunk.name} moved again each time the merge had been proved. Nothing has landed.`,
      commandFor(situation, agreed, 'reins accept'),
    );
  });
}
