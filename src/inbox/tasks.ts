import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../base/context.ts';
import { findCheckout, mainCheckout } from '../git/git.ts';
import type { Prospective } from '../tasks/prospects.ts';

export interface DeskTask extends Prospective {
  /** It waits for the person to land it. */
  waiting: boolean;
}

/** Further back than any place in the queue. */
const LAST = 1e6;

function urgency({ state, queued, waiting }: DeskTask): number {
  if (state === 'landing') return 0;
  if (waiting) return queued?.position ?? LAST;
  return state === 'failed' ? LAST + 1 : LAST + 2;
}

/** Every task: a landing that was cut short, then the queue in its order, then what is ready, then the rest. */
export async function deskTasks(context: Context): Promise<{ tasks: DeskTask[]; warnings: string[] }> {
  const checkout = findCheckout(context.cwd);
  // Most repositories have never had a task, and need not run Git to say so.
  if (!checkout || !['reins', 'worktrees'].some((name) => existsSync(join(checkout.commonDir, name))))
    return { tasks: [], warnings: [] };
  const { tasks, warnings } = await (await import('../tasks/commands/list.ts')).run({}, context);
  const marked = tasks.map((task) => ({
    ...task,
    waiting: task.state === 'landing' || (task.state === 'proved' && !task.blocked),
  }));
  return { tasks: marked.sort((a, b) => urgency(a) - urgency(b)), warnings };
}

/** The worktree that the desk was opened in may be the one that lands. This context then moves to the main checkout. */
export function outlivingWorktree(context: Context): Context {
  const checkout = findCheckout(context.cwd);
  return {
    ...context,
    get cwd() {
      return checkout && !existsSync(context.cwd) ? mainCheckout(checkout) : context.cwd;
    },
  };
}
