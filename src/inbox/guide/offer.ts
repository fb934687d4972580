import { join } from 'node:path';
import { AppendLog } from '../../base/append-log.ts';
import type { Context } from '../../base/context.ts';
import { fields } from '../../base/json.ts';
import { dataHome } from '../../base/locations.ts';
import { projectAt } from '../../git/project.ts';
import { startHooks } from '../../guards/lapses.ts';
import { queueOf } from '../../memory/review/queue.ts';
import { findProjectScope } from '../../setup/scope.ts';
import type { Inbox } from '../inbox.ts';
import { bestGuards, bestNotes } from './best.ts';

/** Where the guide begins. */
export type Stage = 'choosing' | 'setup';

interface Refusal {
  project: string;
}

const isRefusal = (value: unknown): value is Refusal => typeof fields(value).project === 'string';

const refusals = (context: Context): AppendLog<Refusal> =>
  new AppendLog(join(dataHome(context), 'declined.jsonl'), 1, isRefusal);

const hasDeclined = (context: Context, project: string): boolean =>
  refusals(context)
    .read()
    .entries.some((refusal) => refusal.project === project);

export async function decline(context: Context): Promise<void> {
  const project = projectAt(context.cwd, context.env).name;
  const log = refusals(context);
  await log.locked(() => hasDeclined(context, project) || log.append([{ project }]));
}

export const hasHooks = async (context: Context): Promise<boolean> => (await startHooks(context)).installed.length > 0;

/** Where the guide would take this person on. Null if they need none, or want none. */
export async function stageFor(context: Context, inbox: Inbox): Promise<Stage | null> {
  const { project, rules, asks, activeGuards, tasks, unread } = inbox;
  if (tasks.length || unread.length || !findProjectScope(context) || hasDeclined(context, project)) return null;
  const { proposals: accepted } = await queueOf(context, false, 'accepted');
  const hasChosen = activeGuards > 0 || accepted.some((one) => one.project === project && !one.rule);
  if (hasChosen && !(await hasHooks(context))) return 'setup';
  if (activeGuards) return null;
  const { proposals: waiting } = await queueOf(context, false);
  return [rules, asks, bestGuards(waiting), bestNotes(waiting)].some(({ length }) => length) ? 'choosing' : null;
}
