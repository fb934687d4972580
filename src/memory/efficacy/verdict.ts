import { DEFAULT_MAX_SESSIONS, windowOf } from '../../history/window.ts';
import { type Decision, type Signature, sameFailure } from '../../notes/proposals.ts';
import type { Tally } from '../tallies.ts';

/** Fewer later sessions than this say nothing. */
export const LEAST_SESSIONS = 5;
/** Silence means something only if the old rate would have given this many recurrences. */
const LEAST_EXPECTED = 3;

export type Verdict =
  | 'UNPARSEABLE_NOTE'
  | 'SIGNATURE_UNVERIFIABLE'
  | 'INSUFFICIENT_DATA'
  | 'PERSISTING'
  | 'MECHANIZED'
  | 'DORMANT'
  | 'RESOLVED';

/** In k of n sessions. */
export interface Rate {
  k: number;
  n: number;
}

type Baseline = NonNullable<Decision['baseline']>;

export interface Score {
  verdict: Verdict;
  before: Rate;
  after: Rate;
  /** How often a hook or a permission rule refused the command. */
  blocked: number;
}

const recurs = ({ failures }: Tally, { key }: Signature): boolean =>
  Object.keys(failures).some((other) => sameFailure(key, other));

const rateIn = (tallies: Tally[], signature: Signature): Rate => ({
  k: tallies.filter((tally) => recurs(tally, signature)).length,
  n: tallies.length,
});

export const total = (rates: Rate[]): Rate =>
  rates.reduce((sum, { k, n }) => ({ k: sum.k + k, n: sum.n + n }), { k: 0, n: 0 });

export const within = (tallies: Tally[], project: string | null): Tally[] =>
  tallies.filter((tally) => project === null || tally.project === project);

function byModel(tallies: Tally[]): { client: string; model: string | null; tallies: Tally[] }[] {
  const pairs = new Map(tallies.map(({ client, model }) => [`${client} ${model}`, { client, model }]));
  return [...pairs]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, { client, model }]) => ({
      client,
      model,
      tallies: tallies.filter((one) => one.client === client && one.model === model),
    }));
}

/** How often a failure has come up so far, for each client and model. */
export const baselineOf = (tallies: Tally[], signature: Signature, project: string | null): Baseline =>
  byModel(windowOf(within(tallies, project), DEFAULT_MAX_SESSIONS)).map(({ tallies: own, ...group }) => ({
    ...group,
    ...rateIn(own, signature),
  }));

/** What it means that nothing came back. */
export const silenceOf = (before: Rate, after: Rate): Verdict =>
  before.n > 0 && before.k * after.n < LEAST_EXPECTED * before.n ? 'DORMANT' : 'RESOLVED';

/** The first rule that fits wins. */
export function scoreOf(later: Tally[], signature: Signature, before: Rate): Score {
  const after = rateIn(later, signature);
  const blocked = later
    .flatMap((tally) => Object.entries(tally.blocked))
    .reduce((sum, [command, count]) => sum + (signature.commands.includes(command) ? count : 0), 0);
  const rules: [boolean, Verdict][] = [
    [after.n < LEAST_SESSIONS, 'INSUFFICIENT_DATA'],
    [after.k > 0, 'PERSISTING'],
    [blocked > 0, 'MECHANIZED'],
  ];
  return { verdict: rules.find(([fits]) => fits)?.[1] ?? silenceOf(before, after), before, after, blocked };
}

export interface GroupScore extends Score {
  client: string;
  /** Null for the client as a whole. */
  model: string | null;
}

/** Each client, and each of its models. One that had no sessions before is held to the rate of all. */
export function groupScores(later: Tally[], signature: Signature, baseline: Baseline): GroupScore[] {
  const score = (client: string, model: string | null, tallies: Tally[]): GroupScore => {
    const ofClient = baseline.filter((rate) => rate.client === client);
    const ofModel = ofClient.filter((rate) => model === null || rate.model === model);
    const before = total([ofModel, ofClient].find((rates) => rates.length) ?? baseline);
    return { client, model, ...scoreOf(tallies, signature, before) };
  };
  const groups = byModel(later);
  return [...new Set(groups.map(({ client }) => client))].flatMap((client) => [
    score(
      client,
      null,
      later.filter((tally) => tally.client === client),
    ),
    ...groups.flatMap((group) =>
      group.client === client && group.model ? score(client, group.model, group.tallies) : [],
    ),
  ]);
}
