import { refused } from '../base/errors.ts';
import type { Repository } from '../git/repository.ts';
import { pathLines } from '../git/status.ts';
import { journalIn } from './landing/journal.ts';
import { acceptCommand } from './situation.ts';
import { ignoredChanges } from './worktree/ignored.ts';
import type { Task } from './worktree/records.ts';
import { ledgerOf } from './worktree/resources.ts';

/** For a preview: what the removal of a task takes with it, as indented lines. */
export function whatGoes(home: Repository, task: Task, withBranch: boolean): string {
  const ignored = task.present ? ignoredChanges(home.at(task.root)) : [];
  return [
    `  the worktree ${task.root}`,
    ...(withBranch ? [`  the branch ${task.branch}`] : []),
    ...ledgerOf(home).flatMap(({ task: owner, name, handle }) =>
      owner === task.id ? `  the resource ${name} (${handle})` : [],
    ),
    ...(ignored.length
      ? [
          `  ignored paths that are new or changed since set-up (a copy is kept, except of build output and dependencies):${pathLines(ignored).replaceAll('\n', '\n  ')}`,
        ]
      : []),
  ].join('\n');
}

/** The journal would go with the worktree, and it is all that says that the trunk's checkout may be behind. */
export function requireNotLanding({ id, branch, gitDir }: Task): void {
  if (journalIn(gitDir))
    throw refused(
      'landing_unfinished',
      `A landing of ${id} has begun and is not finished.`,
      acceptCommand({ task: id, branch }),
    );
}
