import { refused } from '../../base/errors.ts';
import { withLock } from '../../base/lock.ts';
import { TASK_STATE } from '../../config/task-ownership.ts';
import { short } from '../../git/repository.ts';
import type { Proof } from '../gate/proof.ts';
import { acceptCommand, findNamed, type Situation } from '../situation.ts';
import { idFor } from '../worktree/identity.ts';
import { allPending, retiredPaths, tasksOf, withTask } from '../worktree/records.ts';
import { type Authority, asksMore, consentTo, coverageOf, standingGrantOf } from './authority.ts';
import { afterLanding, finishLanding, finishRemoval, type Landed, landedEarlier, spend } from './finish.ts';
import { grantIn } from './grant.ts';
import { integrate, landsAsItIs } from './integrate.ts';
import { hasLanded, hasMarker, type Landing, openLandings, removeJournal, removeMarker, targetOf } from './journal.ts';
import { commandFor, type Offer, offerOf, requireSeen, type Submission, submissionOf } from './submission.ts';
import { transact } from './transaction.ts';
import { requireRoom, syncCheckout, trunkCheckout } from './trunk-checkout.ts';

/** Against a trunk that something other than reins keeps moving. */
const ATTEMPTS = 2;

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
    const { task, branch, trunk } = landing.journal;
    if (!wanted(task, branch)) continue;
    if (hasLanded(home, landing))
      finished.push(await holding(situation, task, () => finishLanding(situation, landing)));
    else {
      if (hasMarker(home, landing)) {
        spend(landing);
        warnings.push(
          `${branch} landed earlier as ${short(targetOf(landing.journal))}, and ${trunk} has been moved off that commit since.`,
        );
      }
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
  return commit ? landedEarlier(id, commit) : null;
}

/** After a kill the trunk's checkout may be behind the trunk, and would look as if it had uncommitted changes. */
async function catchUp(situation: Situation): Promise<void> {
  const { home, warnings } = situation;
  for (const landing of openLandings(home).filter((open) => hasLanded(home, open))) {
    const { journal } = landing;
    warnings.push(...(await afterLanding(situation, journal, targetOf(journal), () => syncCheckout(home, landing))));
  }
}

/** Runs `work` on a task or branch that is still at the agreed commit, with every earlier landing out of its way. Call it in turn. */
export function whenClear<T>(situation: Situation, agreed: Offer, work: (look: () => Offer) => Promise<T>): Promise<T> {
  const { home } = situation;
  return holding(situation, agreed.task?.id, async () => {
    await catchUp(situation);
    // One checkout keeps one journal, and several plain branches may share a checkout.
    const occupant = openLandings(home).find(({ keeper }) => keeper.gitDir === (agreed.worktree ?? home).gitDir);
    if (occupant) await finishEarlier(situation, (_, branch) => branch === occupant.journal.branch);
    return work(() => {
      const offer = offerOf(situation, agreed.branch);
      requireSeen(situation, offer, agreed.commit);
      return offer;
    });
  });
}

/** The person's consent to the Proof that they saw. */
export interface Consent {
  relayedBy: string | null;
}

/** Returns a function that names the authority for landing a Proof, or throws because there is none any more. */
async function authorizer(
  situation: Situation,
  agreed: Submission,
  { trunk, task, branch }: Offer,
  consent: Consent | null,
): Promise<(proof: Proof) => Authority> {
  const { home } = situation;
  const preview = `${acceptCommand({ task: task?.id ?? null, branch })} --dry-run`;
  if (consent)
    return (proof) => {
      if (!asksMore(proof, agreed.proof)) return consentTo(proof, consent.relayedBy);
      const message = `${branch} now has an unmet checkpoint or a limit proposal that the consent was not for. Nothing has landed.`;
      throw refused('submission_changed', message, preview);
    };
  const standing = await standingGrantOf(home, trunk);
  return (proof) => {
    const grant = task ? grantIn(task.gitDir) : null;
    const { authority, needsPerson } = coverageOf(home, { proof, trunk, standing, grant });
    if (authority) return authority;
    const what = proof.commit === agreed.commit ? branch : `the merge of ${branch} with ${trunk.name}`;
    const message = [`No grant covers ${what} now, so it needs the person. Nothing has landed.`, ...needsPerson];
    throw refused('confirmation_required', message.join('\n'), preview).with({ needsPerson });
  };
}

/** Lands the agreed commit, or its proved merge with the trunk. With no consent it needs a grant. Call it in turn. */
export function land(situation: Situation, agreed: Submission, consent: Consent | null): Promise<Landed> {
  const { context, home } = situation;
  return whenClear(situation, agreed, async (look) => {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const submission = submissionOf(situation, look());
      const { proof, trunk, commit } = submission;
      const authorize = await authorizer(situation, agreed, submission, consent);
      const asItIs = await landsAsItIs(situation, submission);
      if (!asItIs) {
        // Before the jobs take their time.
        authorize(proof);
        const checkout = trunkCheckout(home, trunk.name);
        if (checkout) await requireRoom(checkout, trunk.commit, trunk.commit);
      }
      const move = (proved: Proof): Promise<Landing | null> =>
        transact(situation, submission, proved.commit, () => {
          const time = new Date(context.now()).toISOString();
          return {
            proof: { ...proved, landing: { from: trunk.commit, submitted: commit, time, ...authorize(proved) } },
          };
        });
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
