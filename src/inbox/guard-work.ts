import type { Context } from '../base/context.ts';
import { projectAt } from '../git/project.ts';
import type { Trial } from '../guards/backtest/replay.ts';
import { blockLog } from '../guards/blocks.ts';
import type { Block } from '../guards/counting.ts';
import { activeGuards, type Guard, loadGuards } from '../guards/load.ts';
import { withHistory } from '../history/history.ts';
import { DAY_MS, sessionsIn } from '../history/select.ts';
import { describeRule, responseOf } from '../rules/rule.ts';

const WEEK_DAYS = 7;
/** Whether a guard is in the way is judged over this period. */
const JUDGED_DAYS = 30;
/** One call that was let through is an exception. */
const FEWEST_PASSES = 2;
const FEWEST_QUESTIONS = 5;

export interface GuardWork {
  id: string;
  description: string;
  action: ReturnType<typeof responseOf>;
  /** How often it stopped, asked or warned. */
  times: number;
  last: string;
}

export interface Obstacle extends GuardWork {
  /** How many of those calls the person let go ahead. */
  overruled: number;
  command: string;
}

const isPass = ({ action }: Block): boolean => action === 'allow';

/** `blocks` are the guard's own, oldest first. Null if it never acted. */
function workOf({ id, rule }: Guard, blocks: Block[]): GuardWork | null {
  const acts = blocks.filter((block) => !isPass(block));
  const last = acts.at(-1);
  if (!last) return null;
  const about = { id, description: describeRule(rule), action: responseOf(rule) };
  return { ...about, times: acts.length, last: new Date(last.time).toISOString() };
}

/** A hook never hears the answer to its question, so this looks for the calls in the transcripts. */
async function wasAlwaysApproved(context: Context, { rule }: Guard, questions: Block[]): Promise<boolean> {
  const { all, here } = await withHistory(context, (history) => ({
    all: history.sessions,
    here: sessionsIn(history, { days: JUDGED_DAYS }, context.now()),
  }));
  const asked = new Set(questions.map(({ session }) => session));
  const trial: Trial = { rule, sessions: new Set(here.filter(({ id }) => asked.has(id))), matches: [] };
  await (await import('../guards/backtest/replay.ts')).replay(context, all, [trial]);
  const { matches } = trial;
  return matches.length >= questions.length && matches.every(({ stance }) => stance !== 'refused');
}

/** How many calls the person overruled it on, if that is most of them. Otherwise 0. */
async function overrulings(context: Context, guard: Guard, { action, times }: GuardWork, blocks: Block[]) {
  if (action === 'ask' && times >= FEWEST_QUESTIONS && (await wasAlwaysApproved(context, guard, blocks))) return times;
  const passes = Math.min(times, blocks.filter(isPass).length);
  return passes >= FEWEST_PASSES && passes * 2 > times ? passes : 0;
}

/** What the guards that are switched on have done in this project. */
export async function guardsAtWork(
  context: Context,
): Promise<{ active: number; week: GuardWork[]; obstacles: Obstacle[]; warnings: string[] }> {
  const now = context.now();
  const project = projectAt(context.cwd, context.env);
  const guards = activeGuards(loadGuards(context, project, now));
  const { entries, warnings } = guards.length ? blockLog(context).read() : { entries: [], warnings: [] };
  const within = (blocks: Block[], days: number): Block[] => blocks.filter(({ time }) => time >= now - days * DAY_MS);
  const here = within(entries, JUDGED_DAYS).filter((block) => block.project === project.name);

  const week: GuardWork[] = [];
  const obstacles: Obstacle[] = [];
  for (const guard of guards) {
    const own = here.filter((block) => block.guard === guard.id);
    const [ofWeek, ofMonth] = [workOf(guard, within(own, WEEK_DAYS)), workOf(guard, own)];
    if (ofWeek) week.push(ofWeek);
    const overruled = ofMonth && (await overrulings(context, guard, ofMonth, own));
    if (overruled) obstacles.push({ ...ofMonth, overruled, command: `reins guard disable ${guard.id}` });
  }
  week.sort((a, b) => b.times - a.times);
  obstacles.sort((a, b) => b.overruled - a.overruled);
  return { active: guards.length, week, obstacles, warnings };
}
