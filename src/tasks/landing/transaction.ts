import { randomBytes } from 'node:crypto';
import { refused } from '../../base/errors.ts';
import { short } from '../../git/repository.ts';
import type { Situation } from '../situation.ts';
import { afterLanding, spend } from './finish.ts';
import { withGrants } from './grant.ts';
import { type Grounds, hasLanded, type Landing, moveTrunk, removeJournal, saveJournal } from './journal.ts';
import type { Offer } from './submission.ts';
import { requireRoom, syncCheckout, trunkCheckout } from './trunk-checkout.ts';

/**
 * Moves the trunk to `commit`, which is the offer's or its merge. Null if the trunk is no longer where the offer saw it.
 * `authorize` is asked at the last moment, and throws if the commit may not land after all.
 */
export async function transact(
  situation: Situation,
  offer: Offer,
  commit: string,
  authorize: () => Grounds,
): Promise<Landing | null> {
  const { home } = situation;
  const { branch, trunk, task, worktree } = offer;
  const hasMoved = (): boolean => home.commitOf(trunk.ref) !== trunk.commit;
  if (hasMoved()) return null;
  if (!home.contains(commit, trunk.commit) || !home.contains(commit, offer.commit))
    throw refused(
      'not_a_fast_forward',
      `${short(commit)} lacks commits of ${trunk.name} or ${branch}. A Git hook or a set-up step must have changed HEAD.`,
    );
  const checkout = trunkCheckout(home, trunk.name);
  if (checkout) await requireRoom(checkout, trunk.commit, commit);
  const { root, gitDir } = worktree ?? home;
  const landing = await withGrants(situation, () => {
    const begun: Landing = {
      keeper: { root, gitDir },
      journal: {
        id: randomBytes(8).toString('hex'),
        task: task?.id ?? null,
        branch,
        submitted: offer.commit,
        trunk: trunk.name,
        from: trunk.commit,
        synced: false,
        ...authorize(),
      },
    };
    saveJournal(begun);
    try {
      moveTrunk(home, begun);
    } catch (error) {
      if (!hasLanded(home, begun)) {
        removeJournal(begun);
        if (hasMoved()) return null;
        throw error;
      }
    }
    return begun;
  });
  if (!landing) return null;
  // At once, so that the checkout is behind its branch for as short a time as can be.
  await afterLanding(situation, landing.journal, commit, async () => {
    spend(landing);
    situation.warnings.push(...(await syncCheckout(home, landing)));
  });
  return landing;
}
