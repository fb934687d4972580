import { withIndexOf } from '../base/git-status.ts';
import { withLock } from '../base/lock.ts';
import { BOOKKEEPER, type Repository } from '../base/repository.ts';
import { RECOVERY_REFS, TASK_STATE } from '../base/task-ownership.ts';

const KEPT = 32;

/** Commits the tracked and untracked files as they are, and touches nothing. What is staged becomes a second parent. */
export function snapshot(worktree: Repository, head: string): string {
  const commit = (tree: string, message: string, parents: string[]): string =>
    worktree.run(
      ['commit-tree', '--no-gpg-sign', '-m', message, ...parents.flatMap((parent) => ['-p', parent]), tree],
      { env: BOOKKEEPER },
    );
  const committed = worktree.run(['rev-parse', `${head}^{tree}`]);
  // An index with conflicts has no tree. The files then hold both sides.
  const staged = worktree.ask(['write-tree']) ?? committed;
  // Starting from what is staged keeps a file that was added despite being ignored.
  const files = withIndexOf(worktree, staged, (env) => {
    worktree.run(['-c', 'core.sparseCheckout=false', '-c', 'core.safecrlf=false', 'add', '--all'], { env });
    return worktree.run(['write-tree'], { env });
  });
  const index = staged === committed || staged === files ? [] : [commit(staged, 'Staged work', [head])];
  return files === committed && !index.length
    ? head
    : commit(files, 'Uncommitted work, saved by reins', [head, ...index]);
}

/** Keeps a commit reachable, and lets go of the oldest beyond the cap: first of those that hold only landed work. Returns the ref. */
export function saveRecovery(repository: Repository, id: string, commit: string, now: number): Promise<string> {
  return withLock(repository.shared(TASK_STATE.recoveryLock), () => {
    const ref = `${RECOVERY_REFS}${new Date(now).toISOString().replace(/[-:.]/g, '')}-${id}-${commit.slice(0, 8)}`;
    const older = repository
      .run(['for-each-ref', '--sort=-refname', '--format=%(refname) %(objectname)', RECOVERY_REFS])
      .split('\n')
      .filter((line) => /^\d{8}T\d{9}Z-/.test(line.slice(RECOVERY_REFS.length)) && !line.startsWith(`${ref} `));
    const landed = new Set(
      repository
        .ask(['for-each-ref', '--merged=HEAD', '--format=%(refname) %(objectname)', RECOVERY_REFS])
        ?.split('\n'),
    );
    older.sort((a, b) => Number(landed.has(a)) - Number(landed.has(b)));
    repository.updateRefs('reins: save dropped work', [
      `update ${ref} ${commit}`,
      ...older.slice(KEPT - 1).map((line) => `delete ${line}`),
    ]);
    return ref;
  });
}
