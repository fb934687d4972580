import type { Repository } from '../git/repository.ts';
import { statusOf, uncommitted } from '../git/status.ts';
import { lastFailure, lastProved } from './gate/proof.ts';
import { currentProof } from './gate/prove.ts';
import { journalIn } from './landing/journal.ts';
import { type Blocked, blockedIn } from './landing/queue.ts';
import type { Trunk } from './trunk.ts';
import { allPending, INTEGRATION, parkedTasks, type Task, taskCalled, tasksOf } from './worktree/records.ts';

export type State =
  | 'unfinished'
  | 'missing'
  | 'landing'
  | 'parked'
  | 'uncommitted'
  | 'empty'
  | 'merged'
  | 'failed'
  | 'proved'
  | 'unproved';

/** Where the work in one checkout stands. */
export interface Standing {
  state: State;
  branch: string | null;
  commit: string | null;
  /** Commits that the trunk lacks, and that it has in addition. */
  ahead: number;
  behind: number;
  uncommitted: string[];
  proof: 'current' | 'stale' | 'none';
  /** The jobs that failed on this commit. */
  failed: string[];
  /** It is proved, but its merge with the trunk conflicted or did not pass. */
  blocked: Blocked | null;
}

const distance = (
  repository: Repository,
  commit: string | null,
  trunk: Trunk | null,
): Pick<Standing, 'ahead' | 'behind'> =>
  commit && trunk
    ? { ahead: repository.countBeyond(commit, trunk.commit), behind: repository.countBeyond(trunk.commit, commit) }
    : { ahead: 0, behind: 0 };

export function standingOf(worktree: Repository, trunk: Trunk | null, task: Task | undefined): Standing {
  const status = statusOf(worktree);
  const { branch, commit } = status;
  const paths = uncommitted(status);
  const { ahead, behind } = distance(worktree, commit, trunk);
  const isProved = commit !== null && currentProof(worktree, commit) !== null;
  const failure = commit && !isProved ? lastFailure(worktree, commit) : null;
  const states: [State, unknown][] = [
    ['landing', journalIn(worktree.gitDir)],
    ['unfinished', task && !task.ready],
    ['uncommitted', paths.length],
    [task && commit !== task.from ? 'merged' : 'empty', !ahead],
    ['failed', failure],
    ['proved', isProved],
  ];
  const unlessCurrent = isProved || lastProved(worktree) ? 'stale' : 'none';
  const proof = isProved && !paths.length ? 'current' : unlessCurrent;
  const state = states.find(([, applies]) => applies)?.[0] ?? 'unproved';
  const blocked = state === 'proved' ? blockedIn(worktree.gitDir, commit) : null;
  return { state, branch, commit, ahead, behind, uncommitted: paths, proof, failed: failure?.failed ?? [], blocked };
}

export interface Listed extends Pick<Standing, 'state' | 'commit' | 'ahead' | 'behind' | 'blocked'> {
  id: string;
  title: string;
  brief: string | null;
  branch: string | null;
  path: string | null;
  port: number | null;
}

/** Null if another command took the worktree away while Git was looking at it. */
function standingIfThere(home: Repository, trunk: Trunk | null, task: Task): Standing | null {
  try {
    return standingOf(home.at(task.root), trunk, task);
  } catch (error) {
    if (taskCalled(home, task.id)?.present) throw error;
    return null;
  }
}

/** Every task: with a worktree, parked, or half made or removed. */
export function listTasks(home: Repository, trunk: Trunk | null): Listed[] {
  const ofBranch = (branch: string): Pick<Listed, 'commit' | 'ahead' | 'behind' | 'blocked'> => {
    const commit = home.commitOf(`refs/heads/${branch}`);
    return { commit, ...distance(home, commit, trunk), blocked: null };
  };
  const live = tasksOf(home).flatMap((task): Listed[] => {
    const { id, title, brief, branch, root, port } = task;
    const standing = task.present ? standingIfThere(home, trunk, task) : null;
    // A folder that is being removed has not gone missing.
    if (!standing && (allPending(home).some((pending) => pending.id === id) || !taskCalled(home, id))) return [];
    const { state, commit, ahead, behind, blocked } = standing ?? { state: 'missing' as const, ...ofBranch(branch) };
    return [{ id, title, brief, branch, path: root, port, state, commit, ahead, behind, blocked }];
  });
  const parked = parkedTasks(home).map(
    ({ id, title, brief, branch }): Listed => ({
      id,
      title,
      brief,
      branch,
      path: null,
      port: null,
      state: 'parked',
      ...ofBranch(branch),
    }),
  );
  const partial = allPending(home)
    .filter(({ id }) => !id.startsWith(INTEGRATION) && ![...live, ...parked].some((task) => task.id === id))
    .map(
      ({ id, branch, path, port, landed }): Listed => ({
        id,
        title: id,
        brief: null,
        branch,
        path,
        port,
        state: landed ? 'landing' : 'unfinished',
        commit: null,
        blocked: null,
        ahead: 0,
        behind: 0,
      }),
    );
  return [...live, ...parked, ...partial].sort((a, b) => (a.id < b.id ? -1 : 1));
}
