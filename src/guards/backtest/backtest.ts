import type { Context } from '../../base/context.ts';
import type { Session } from '../../history/session.ts';
import type { Backtest, Example } from '../../records/proposals.ts';
import { isCounted } from '../../records/window.ts';
import { siteAt } from '../../rules/attempt.ts';
import { breachesOf } from '../../rules/match.ts';
import type { Rule } from '../../rules/rule.ts';
import type { GuardClaim } from '../staging.ts';
import { isWanted } from './describe.ts';
import { type Match, replay, type Trial } from './replay.ts';

/** Of those that the person wanted, and as many of the others. */
const EXAMPLES = 10;

const sessionsOf = (matches: Match[]): number => new Set(matches.map(({ session }) => session)).size;

function summaryOf({ matches, sessions }: Trial): Backtest {
  const newestFirst = matches.toSorted((a, b) => b.time - a.time || b.line - a.line);
  const wanted = newestFirst.filter(isWanted);
  const others = newestFirst.filter((match) => !isWanted(match));
  return {
    matches: matches.length,
    sessions: sessionsOf(matches),
    searched: sessions.size,
    wentAhead: sessionsOf(matches.filter(({ stance }) => stance !== 'refused')),
    wanted: wanted.length,
    examples: [...wanted.slice(0, EXAMPLES), ...others.slice(0, EXAMPLES)].map(
      ({ worked: _, ...example }): Example => example,
    ),
  };
}

const stops = (rule: Rule, command: string): boolean =>
  breachesOf(rule, [{ kind: 'command', command, cwd: '/' }], siteAt([])).length > 0;

/** Each claim's backtest. One is left out if its rule would stop what it recommends, or a "failing" command that works. */
export async function backtest(
  context: Context,
  all: Session[],
  claims: GuardClaim[],
): Promise<Map<GuardClaim, Backtest>> {
  const counted = all.filter(isCounted);
  const trials = claims
    .filter(({ rule, allows = [] }) => !allows.some((command) => stops(rule, command)))
    .map((claim): Trial & { claim: GuardClaim } => ({
      claim,
      rule: claim.rule,
      sessions: new Set(counted.filter(({ project }) => claim.project === null || project.name === claim.project)),
      matches: [],
    }));
  await replay(context, all, trials);
  const results = new Map<GuardClaim, Backtest>();
  for (const trial of trials) {
    const { claim, fault, matches } = trial;
    if (fault && claim.source === 'manual') throw fault;
    if (!fault && !(claim.alwaysFails && matches.some(({ worked }) => worked))) results.set(claim, summaryOf(trial));
  }
  return results;
}
