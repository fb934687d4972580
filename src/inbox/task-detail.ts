import type { Context } from '../base/context.ts';
import { failed, ReinsError } from '../base/errors.ts';
import { shortHash } from '../base/hash.ts';
import { brief } from '../base/text.ts';
import type { Repository } from '../git/repository.ts';
import { statusOf, uncommitted } from '../git/status.ts';
import { run as drop } from '../tasks/commands/drop.ts';
import { lastFailure } from '../tasks/gate/proof.ts';
import { remarksOn } from '../tasks/gate/report.ts';
import { whyBlocked } from '../tasks/landing/queue.ts';
import { situate } from '../tasks/situation.ts';
import { ifIdle } from '../tasks/worktree/records.ts';
import { type DeskTask, deskTasks } from './tasks.ts';

const MOST_PATHS = 50;

/** Why a task cannot land as it is. */
interface Trouble {
  title: string;
  /** The jobs that failed, or the files that are not committed. */
  names: string[];
  /** What the command said at the time. */
  detail: string | null;
}

export interface DetailedTask extends DeskTask {
  /** What its Proof says besides the jobs, in the sentences of `proof show`. */
  remarks: string[];
  trouble: Trouble | null;
  /** A command is at work on it: a landing from this page, or any other. */
  busy: 'landing' | 'other' | null;
  seen: string;
}

export async function findTask(context: Context, id: string): Promise<DeskTask> {
  const task = (await deskTasks(context)).tasks.find((listed) => listed.id === id);
  if (task) return task;
  throw failed('unknown_task', `reins has no task called "${brief(id, 80)}".`, 'reins worktree list');
}

function troubleOf(home: Repository, { state, path, commit, blocked }: DeskTask): Trouble | null {
  if (!path || !commit) return null;
  if (blocked) {
    const how = blocked.error === 'merge_conflict' ? 'conflicts' : 'does not pass';
    return {
      title: `Its merge with the trunk ${how}`,
      names: blocked.failed,
      detail: whyBlocked(home.at(path).gitDir),
    };
  }
  if (state === 'uncommitted') {
    const paths = uncommitted(statusOf(home.at(path)));
    const more = paths.length > MOST_PATHS ? [`and ${paths.length - MOST_PATHS} more`] : [];
    return { title: 'Not committed', names: [...paths.slice(0, MOST_PATHS), ...more], detail: null };
  }
  const failure = state === 'failed' && lastFailure(home.at(path), commit);
  return failure ? { title: 'What failed', names: failure.failed, detail: failure.detail ?? null } : null;
}

async function busyWith(home: Repository, task: DeskTask, actions: Map<string, string>): Promise<DetailedTask['busy']> {
  const action = actions.get(task.id) ?? actions.get(task.branch ?? '');
  if (action) return action.startsWith('accept') ? 'landing' : 'other';
  return task.waiting && (await ifIdle(home, task.id, () => true)) === null ? 'other' : null;
}

/** The tasks as the page shows them. `actions` are those under way there, by a task's id or branch. */
export async function detailedTasks(
  context: Context,
  actions = new Map<string, string>(),
): Promise<{ tasks: DetailedTask[]; warnings: string[] }> {
  const { tasks, warnings } = await deskTasks(context);
  if (!tasks.length) return { tasks: [], warnings };
  const { home } = await situate(context);
  const detailed = tasks.map(async (task): Promise<DetailedTask> => {
    const { branch, path, commit, state, grant, proof } = task;
    const trouble = troubleOf(home, task);
    const seen = shortHash(JSON.stringify([branch, path, commit, state, grant, trouble?.names]), 16);
    return {
      ...task,
      remarks: proof ? remarksOn(proof) : [],
      trouble,
      busy: await busyWith(home, task, actions),
      seen,
    };
  });
  return { tasks: await Promise.all(detailed), warnings };
}

/** What dropping a task would remove, and whether some of that has not landed. */
export async function dropPreview(context: Context, name: string): Promise<{ preview: string; unlanded: boolean }> {
  const preview = async (force: boolean): Promise<string> =>
    (await drop({ name, force, dryRun: true, yes: false }, context)).preview;
  try {
    return { preview: await preview(false), unlanded: false };
  } catch (error) {
    if (!(error instanceof ReinsError && error.kind === 'unlanded_work')) throw error;
    return { preview: await preview(true), unlanded: true };
  }
}
