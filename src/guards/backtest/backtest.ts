import type { Context } from '../../base/context.ts';
import type { ReinsError } from '../../base/errors.ts';
import type { Session } from '../../history/session.ts';
import { isCounted } from '../../history/window.ts';
import type { Backtest, Example } from '../../notes/proposals.ts';
import type { Rule } from '../../rules/rule.ts';
import { isWanted } from './describe.ts';
import { type Match, replay, type Trial } from './replay.ts';

/** Of those that the person wanted, and as many of the others. */
const EXAMPLES = 10;

export const sessionsOf = (matches: Match[]): number => new Set(matches.map(({ session }) => session)).size;

export const newestFirst = (a: Match, b: Match): number => b.time - a.time || b.line - a.line;

function summaryOf({ matches, sessions }: Trial): Backtest {
  const sorted = matches.toSorted(newestFirst);
  const wanted = sorted.filter(isWanted);
  const others = sorted.filter((match) => !isWanted(match));
  return {
    matches: matches.length,
    sessions: sessionsOf(matches),
    searched: sessions.size,
    wentAhead: sessionsOf(matches.filter(({ stance }) => stance !== 'refused')),
    wanted: wanted.length,
    examples: [...wanted.slice(0, EXAMPLES), ...others.slice(0, EXAMPLES)].map(
      ({ session, project, file, line, time, quote, stance, words }): Example => ({
        session,
        project,
        file,
        line,
        time,
        quote,
        stance,
        words,
      }),
    ),
  };
}

export interface Tried {
  backtest: Backtest;
  /** One of the calls that it would have stopped is known to have succeeded. */
  hasWorked: boolean;
  fault?: ReinsError;
}

/** Tries each rule on the sessions of its project, or of all for null. */
export async function backtest(
  context: Context,
  all: Session[],
  rules: { rule: Rule; project: string | null }[],
): Promise<Tried[]> {
  const counted = all.filter(isCounted);
  const trials = rules.map(({ rule, project }): Trial => {
    const sessions = new Set(counted.filter((session) => project === null || session.project.name === project));
    return { rule, sessions, matches: [] };
  });
  await replay(context, all, trials);
  return trials.map((trial) => ({
    backtest: summaryOf(trial),
    hasWorked: trial.matches.some(({ worked }) => worked),
    fault: trial.fault,
  }));
}
