import { withLock } from '../../base/lock.ts';
import { RECOVERY_REFS, REFLOG_REFS, TASK_STATE } from '../../config/task-ownership.ts';
import { BOOKKEEPER, type Repository } from '../../git/repository.ts';
import { withIndexOf } from '../../git/status.ts';

export const RECOVERIES_KEPT = 32;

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
export function saveRecovery(
  repository: Repository,
  id: string,
  commit: string,
  now: number,
  under = RECOVERY_REFS,
): Promise<string> {
  return withLock(repository.shared(TASK_STATE.recoveryLock), () => {
    const ref = `${under}${new Date(now).toISOString().replace(/[-:.]/g, '')}-${id}-${commit.slice(0, 8)}`;
    const older = repository
      .run(['for-each-ref', '--sort=-refname', '--format=%(refname) %(objectname)', under])
      .split('\n')
      .filter((line) => /^\d{8}T\d{9}Z-/.test(line.slice(under.length)) && !line.startsWith(`${ref} `));
    const landed = new Set(
      repository.ask(['for-each-ref', '--merged=HEAD', '--format=%(refname) %(objectname)', under])?.split('\n'),
    );
    older.sort((a, b) => Number(landed.has(a)) - Number(landed.has(b)));
    repository.updateRefs('reins: save dropped work', [
      `update ${ref} ${commit}`,
      ...older.slice(RECOVERIES_KEPT - 1).map((line) => `delete ${line}`),
    ]);
    return ref;
  });
}

/**
 * Keeps the commits that only a worktree's reflog holds, since Git deletes that with it. They have refs of their own, so
 * that amended commits do not crowd out dropped tasks. Returns warnings.
 */
export async function saveReflog(home: Repository, id: string, gitDir: string, now: number): Promise<string[]> {
  const log = home.ask([
    `--git-dir=${gitDir}`,
    'log',
    '--walk-reflogs',
    '--no-show-signature',
    '--format=%H %gs',
    'HEAD',
    '--',
  ]);
  const entries = (log?.split('\n') ?? []).flatMap((line) => {
    const [, commit, action = ''] = /^([0-9a-f]{40,64}) (.*)/.exec(line) ?? [];
    return commit ? { commit, action } : [];
  });
  if (!entries.length) return [];
  const input = entries.map(({ commit }) => `${commit}\n`).join('');
  const lost = home
    .run(['rev-list', '--parents', '--ignore-missing', '--stdin', '--not', '--glob=refs/*'], { input })
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' '));
  const inner = new Set(lost.flatMap((line) => line.slice(1)));
  const tips = lost.flatMap(([commit = '']) => (inner.has(commit) ? [] : commit));
  const [newest] = tips;
  if (!newest) return [];
  const join = ['commit-tree', '--no-gpg-sign', '-m', `The reflog of ${id}, saved by reins`, `${newest}^{tree}`];
  const holder =
    tips.length > 1 ? home.run([...join, ...tips.flatMap((tip) => ['-p', tip])], { env: BOOKKEEPER }) : newest;
  const ref = await saveRecovery(home, id, holder, now, REFLOG_REFS);
  // What an amend or a rebase replaced is not news. The newest entry is first, so the one before says how HEAD left it.
  const wasLeft = entries.some(
    ({ commit }, at) =>
      tips.includes(commit) && !/^(?:commit \(amend\)|rebase|pull)/.test(entries[at - 1]?.action ?? ''),
  );
  return wasLeft ? [`Commits that only the reflog of ${id} held are saved in ${ref}.`] : [];
}
