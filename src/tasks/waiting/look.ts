import { existsSync } from 'node:fs';
import type { Repository } from '../../git/repository.ts';
import { holderOf } from '../checkouts.ts';
import { branchPrefix } from '../config.ts';
import { recordOf } from '../gate/proof.ts';
import { currentProof } from '../gate/prove.ts';
import { findNamed, type Situation, unknownTask } from '../situation.ts';
import { standingOf } from '../standing.ts';
import type { Trunk } from '../trunk.ts';
import { allPending, parkedTasks, retiredPaths, tasksOf } from '../worktree/records.ts';
import type { Awaited } from './continuation.ts';

export interface Sight {
  /** `shelved`: it has a branch but no checkout, so it cannot be proved. */
  state: 'landed' | 'proved' | 'working' | 'shelved' | 'gone';
  /** The commit that is proved or has landed; or else the newest that the trunk lacks. */
  commit: string | null;
}

/** A task, whether live, parked, half made or lately removed; or else a plain branch. */
export function findAwaited({ context, home, homeConfig }: Situation, name: string): Awaited {
  const prefix = branchPrefix(homeConfig);
  const named = ({ id }: { id: string }): { id: string; branch: string } => ({ id, branch: prefix + id });
  const known = [...tasksOf(home), ...parkedTasks(home), ...allPending(home).map(named)];
  const isBranch = home.ask(['show-ref', '--verify', `refs/heads/${name}`]) !== null;
  const task =
    findNamed(known, name) ?? (isBranch ? null : findNamed(retiredPaths(home, context.now()).map(named), name));
  if (task) return { task: task.id, branch: task.branch, work: null };
  if (isBranch) return { task: null, branch: name, work: null };
  throw unknownTask(name, known);
}

/** A branch that was only made from the trunk, or moved along it, is on the trunk without having landed. */
function hasOwnWork(home: Repository, branch: string, tip: string): boolean {
  const proof = recordOf(home, tip)?.proof;
  if (proof?.branch === branch && proof.trunk.commit !== tip && proof.size?.files) return true;
  const log = home.ask([
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    '--format=%H %gs',
    `refs/heads/${branch}`,
    '--',
  ]);
  const moves = [...(log ?? '').matchAll(/^(\w+) (?:(commit|cherry-pick|revert|am)\b|reset:|branch:)/gm)];
  // Merges and rebases carry its commits along. A reset may have thrown them away.
  return moves.some(([, commit, made], age) => made && (age === 0 || commit === tip));
}

/** `tip` is null if the branch has nothing that the trunk lacks. */
function stateOfCheckout(home: Repository, branch: string, tip: string | null, trunk: Trunk): Sight['state'] {
  const checkout = holderOf(home, branch);
  if (!checkout?.present) return 'shelved';
  try {
    if (!tip || !currentProof(home, tip)) return 'working';
    return standingOf(home.at(checkout.root), trunk, undefined).proof === 'current' ? 'proved' : 'working';
  } catch (error) {
    // A landing may remove the checkout while Git looks at it.
    if (existsSync(checkout.root)) throw error;
    return 'working';
  }
}

export function lookAt({ context, home }: Situation, { task, branch, work }: Awaited, trunk: Trunk): Sight {
  const tip = home.commitOf(`refs/heads/${branch}`);
  const isAhead = tip !== null && !home.contains(trunk.commit, tip);
  if (work && !(isAhead && work === tip) && home.contains(trunk.commit, work)) return { state: 'landed', commit: work };
  if (tip && !isAhead && hasOwnWork(home, branch, tip)) return { state: 'landed', commit: tip };

  // In the order in which a removal passes the task on, so that it is not missed between two records.
  const isIt = ({ id }: { id: string }): boolean => id === task;
  const isKept = task ? tasksOf(home).some(isIt) || parkedTasks(home).some(isIt) : tip !== null;
  const pending = allPending(home).find(isIt);
  const removal = isKept ? null : (pending ?? retiredPaths(home, context.now()).find(isIt));
  if (removal?.landed) return { state: 'landed', commit: removal.landed };
  const commit = isAhead ? tip : work;
  if (pending) return { state: 'working', commit };
  if (!isKept) return { state: 'gone', commit };

  return { state: stateOfCheckout(home, branch, isAhead ? tip : null, trunk), commit };
}
