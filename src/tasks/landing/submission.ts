import { refused } from '../../base/errors.ts';
import { shellWord } from '../../base/text.ts';
import { type Repository, short } from '../../git/repository.ts';
import { requireCommit, requireSettled, statusOf } from '../../git/status.ts';
import { holderOf } from '../checkouts.ts';
import { lastProved, type Proof } from '../gate/proof.ts';
import { currentProof, requireClean } from '../gate/prove.ts';
import { findNamed, goTo, requirePresent, type Situation, trunkOf, unknownTask } from '../situation.ts';
import type { Trunk } from '../trunk.ts';
import { requireUnlocked } from '../worktree/obstacles.ts';
import { type Task, tasksOf } from '../worktree/records.ts';

/** What is offered for landing: a branch's commit. */
export interface Offer {
  branch: string;
  commit: string;
  trunk: Trunk;
  /** Undefined for a plain branch. */
  task: Task | undefined;
  /** Null if the branch is not checked out. */
  worktree: Repository | null;
}

export interface Submission extends Offer {
  proof: Proof;
}

/** A command for the submission's own checkout. */
export function commandFor(
  { here }: Situation,
  { worktree, branch }: Pick<Submission, 'worktree' | 'branch'>,
  command: string,
): string {
  if (!worktree) return `git switch ${shellWord(branch)} && ${command}`;
  return worktree.root === here.root ? command : `${goTo(worktree.root)} && ${command}`;
}

function locate(
  { here, home, task: current }: Situation,
  name: string | undefined,
): Pick<Submission, 'task' | 'worktree'> {
  const tasks = tasksOf(home);
  const task = name ? findNamed(tasks, name) : tasks.find(({ id }) => id === current?.id);
  if (task) requirePresent(task);
  if (task) return { task, worktree: home.at(task.root) };
  if (!name) return { task, worktree: here };
  if (!home.ask(['show-ref', '--verify', `refs/heads/${name}`])) throw unknownTask(name, tasks);
  const holder = holderOf(home, name);
  return { task, worktree: holder?.present ? home.at(holder.root) : null };
}

function requireOnOwnBranch(home: Repository, task: Task, branch: string | null): void {
  if (branch === task.branch) return;
  const remake = branch ? 'branch --move' : 'switch --create';
  throw refused(
    'wrong_branch',
    `${task.root} is on ${branch ?? 'a detached HEAD'}, not on its task's branch ${task.branch}.`,
    `git ${home.commitOf(`refs/heads/${task.branch}`) ? 'switch' : remake} ${shellWord(task.branch)}`,
  );
}

function requireReady(home: Repository, task: Task): void {
  if (!task.ready)
    throw refused(
      'not_ready',
      `The set-up of ${task.id} was never finished.`,
      `${goTo(home.root)} && reins start --name ${task.id}`,
    );
  requireUnlocked(task);
}

/** `name` is a task or a branch. Throws why it could not land, even with a Proof. */
export function offerOf(situation: Situation, name: string | undefined): Offer {
  const { home } = situation;
  const { task, worktree } = locate(situation, name);
  const trunk = trunkOf(situation);
  const status = worktree
    ? statusOf(worktree)
    : { branch: name ?? null, commit: home.commitOf(`refs/heads/${name}`), modified: [], untracked: [] };
  const { branch } = status;
  if (worktree) requireSettled(worktree);
  if (task) requireOnOwnBranch(home, task, branch);
  if (!branch)
    throw refused(
      'detached_head',
      'HEAD is detached, and accept lands a branch. Put the commit on one.',
      'git switch --create NAME',
    );
  if (branch === trunk.name)
    throw refused(
      'no_task',
      `This is the trunk, ${trunk.name}. Name a task, or run this in its worktree.`,
      'reins worktree list',
    );
  if (!trunk.ref.startsWith('refs/heads/'))
    throw refused(
      'no_trunk',
      `${trunk.name} is only on a remote, and accept lands on a local branch.`,
      `git branch ${shellWord(trunk.name)} ${shellWord(trunk.ref)}`,
    );
  if (task) requireReady(home, task);
  requireClean(status);
  const commit = requireCommit(status);
  if (home.contains(trunk.commit, commit))
    throw refused(
      'nothing_to_land',
      `${trunk.name} has every commit of ${branch} already.`,
      task && commit !== task.from ? 'reins worktree prune' : 'reins status',
    );
  return { branch, commit, trunk, task, worktree };
}

/** Throws unless the branch is at the commit that the person saw. */
export function requireSeen(situation: Situation, offer: Offer, seen: string): void {
  if (offer.commit === seen) return;
  throw refused(
    'submission_changed',
    `${offer.branch} is at ${short(offer.commit)} now, and this landing was for ${short(seen)}.`,
    commandFor(situation, offer, 'reins status'),
  );
}

/** Throws unless the offer has a current Proof. */
export function submissionOf(situation: Situation, offer: Offer): Submission {
  const { branch, commit, worktree } = offer;
  const proof = currentProof(situation.home, commit);
  if (proof) return { ...offer, proof };
  const earlier = worktree && lastProved(worktree);
  const why =
    earlier && earlier !== commit
      ? `The last Proof is of ${short(earlier)}, and ${branch} is now at ${short(commit)}.`
      : `${branch} has no current Proof at ${short(commit)}.`;
  throw refused(
    'no_proof',
    `${why} Only a proved commit can land.`,
    commandFor(situation, { worktree, branch }, 'reins done'),
  );
}
