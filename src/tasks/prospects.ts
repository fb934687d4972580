import { ReinsError } from '../base/errors.ts';
import type { Proof } from './gate/proof.ts';
import { currentProof } from './gate/prove.ts';
import { type Coverage, coverageOf, type StandingGrant, standingGrantOf } from './landing/authority.ts';
import { type Grant, grantIn } from './landing/grant.ts';
import { hasLanded, journalIn } from './landing/journal.ts';
import { type Submitted, submittedIn } from './landing/queue.ts';
import type { Submission } from './landing/submission.ts';
import { acceptCommand, goTo, type Situation } from './situation.ts';
import { type Listed, listTasks, type Standing } from './standing.ts';
import type { Trunk } from './trunk.ts';
import { type Task, tasksOf } from './worktree/records.ts';

/** Who could land some work now, and whether it has asked. */
export interface Prospect {
  /** The person's grant to this one task. */
  grant: Grant | null;
  /** The grant that would land it now. */
  authority: 'task' | 'scopes' | null;
  /** Why no grant would. Empty if there is merely none. */
  needsPerson: string[];
  /** It is `stale` once the task is at another commit, and then has no `position`. */
  queued: (Submitted & { stale: boolean; position: number | null }) | null;
}

export interface Prospective extends Listed, Prospect {
  /** Null unless it is current. */
  proof: Proof | null;
  /** Its next step, from any folder. */
  next: string;
}

/** The trunk, with its standing grant. */
export interface Terms {
  trunk: Trunk;
  standing: StandingGrant;
}

/** Settings on the trunk that cannot be read grant nothing, and are no reason not to list the tasks. */
export async function termsOf({ home, warnings }: Situation, trunk: Trunk): Promise<Terms> {
  const standing = await standingGrantOf(home, trunk).catch((error): StandingGrant => {
    if (!(error instanceof ReinsError)) throw error;
    return { scopes: [], warnings: [error.message] };
  });
  warnings.push(...standing.warnings);
  return { trunk, standing };
}

/** A landing that moved the trunk has spent the grant, even if it was killed before it could delete it. */
export function unspentGrant({ home }: Situation, keeper: Task): Grant | null {
  // In this order, since a landing deletes the grant before its journal.
  const journal = journalIn(keeper.gitDir);
  const grant = grantIn(keeper.gitDir);
  return grant && journal && hasLanded(home, { journal, keeper }) ? null : grant;
}

export const coverageFor = (
  situation: Situation,
  terms: Terms,
  { proof, task }: Pick<Submission, 'proof' | 'task'>,
): Coverage => coverageOf(situation.home, { ...terms, proof, grant: task ? unspentGrant(situation, task) : null });

export function prospectOf(
  situation: Situation,
  terms: Terms | null,
  task: Task | undefined,
  { state, commit }: Pick<Standing, 'state' | 'commit'>,
): Prospect & Pick<Prospective, 'proof'> {
  const { home } = situation;
  const proof = state === 'proved' && commit ? currentProof(home, commit) : null;
  const grant = task ? unspentGrant(situation, task) : null;
  const coverage = proof && terms && coverageOf(home, { ...terms, proof, grant });
  const submitted = task && state !== 'merged' && state !== 'landing' ? submittedIn(task.gitDir) : null;
  return {
    proof,
    grant,
    authority: (coverage?.authority?.authority as Prospect['authority'] | undefined) ?? null,
    needsPerson: coverage?.needsPerson ?? [],
    queued: submitted && { ...submitted, stale: submitted.commit !== commit, position: null },
  };
}

function stepFor({ id, branch, state, path, blocked, authority }: Listed & Prospect): string {
  if (state === 'parked') return `reins start --name ${id}`;
  if (state === 'landing' || (state === 'proved' && !blocked))
    return authority ? `reins land ${id}` : acceptCommand({ task: id, branch });
  if (!path || ['missing', 'merged', 'unfinished'].includes(state)) return 'reins worktree prune';
  return `${goTo(path)} && reins ${blocked ? 'update' : 'status'}`;
}

/** The submissions that stand: those that a grant covers first, and then the oldest. */
export const queueOf = <T extends Prospect>(tasks: T[]): T[] =>
  tasks
    .filter(({ queued }) => queued && !queued.stale)
    .sort(
      (a, b) =>
        Number(!a.authority) - Number(!b.authority) ||
        Date.parse(a.queued?.time ?? '') - Date.parse(b.queued?.time ?? ''),
    );

/** Every task, with its prospect of landing. */
export function prospectsOf(situation: Situation, terms: Terms | null): Prospective[] {
  const { home } = situation;
  const live = new Map(tasksOf(home).map((task) => [task.id, task]));
  const tasks = listTasks(home, terms?.trunk ?? null).map((listed): Prospective => {
    const task = { ...listed, ...prospectOf(situation, terms, live.get(listed.id), listed) };
    return { ...task, next: stepFor(task) };
  });
  for (const [index, { queued }] of queueOf(tasks).entries()) if (queued) queued.position = index + 1;
  return tasks;
}
