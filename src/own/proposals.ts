import type { Context } from '../base/context.ts';
import { failed, refused } from '../base/errors.ts';
import { oneLine } from '../base/text.ts';
import { callingAgents } from '../clients/registry.ts';
import { conceptsAt, namesOf, option } from './debrief.ts';
import { type Keyed, questionsOf } from './ledger.ts';
import { findConcept, lookalikes } from './matching.ts';
import type { Debrief, State } from './store/state.ts';
import type { Store } from './store/store.ts';
import { timestampOf } from './timestamps.ts';

// Proposals to merge two concepts. A debrief may put one to the person.

export type Pair = [duplicate: Keyed, kept: Keyed];

/** By name. */
export interface Proposal {
  concept: string;
  into: string;
}

type Merge = State['merges'][number];

const isAbout = ({ concept, into }: Merge, [[a], [b]]: Pair): boolean =>
  (concept === a && into === b) || (concept === b && into === a);

const ofOpenDebrief = ({ merges, open }: State): Merge | undefined =>
  merges.find(({ debriefId }) => debriefId === open?.id);

export const proposalOf = ([[, duplicate], [, kept]]: Pair): Proposal => ({ concept: duplicate.name, into: kept.name });

export const mergeQuestion = ({ concept, into }: Proposal): string => oneLine(`Merge "${concept}" into "${into}"?`);

/** Keys, where the names would not tell the two apart. */
export function mergeCommand(pair: Pair): string {
  const [concept = '', into = ''] = new Set(namesOf(pair)).size > 1 ? namesOf(pair) : pair.map(([key]) => key);
  return `reins own merge ${option('concept', concept)} ${option('into', into)}`;
}

/** The two concepts that were named, if this debrief may still propose them. */
export function namedPair({ ledger, state }: Store, { concept, into }: Proposal): Pair {
  const pair: Pair = [findConcept(ledger, concept), findConcept(ledger, into)];
  const [[duplicate], [kept, { name }]] = pair;
  if (duplicate === kept)
    throw failed('same_concept', oneLine(`"${concept}" and "${into}" both stand for "${name}" already.`));
  const earlier = ofOpenDebrief(state);
  if (!earlier || isAbout(earlier, pair)) return pair;
  throw refused(
    'merge_already_proposed',
    'This debrief has had its one proposal of a merge. Leave this one until the debrief is closed.',
    'reins own close',
  );
}

/** The likeliest duplicate among the debrief's concepts that has never been put to the person. */
export function noticedPair({ ledger, state }: Store, { added, picks }: Debrief): Pair | undefined {
  if (ofOpenDebrief(state)) return undefined;
  const candidates = conceptsAt(ledger, [...added, ...picks]).flatMap((one) =>
    lookalikes(ledger, one[1]).flatMap(({ concept: other, degree }) => {
      const longer = questionsOf(one[1]).length - questionsOf(other[1]).length;
      const keepsOne = longer ? longer > 0 : added.indexOf(one[0]) < added.indexOf(other[0]);
      const pair: Pair = keepsOne ? [other, one] : [one, other];
      return one[0] === other[0] || state.merges.some((merge) => isAbout(merge, pair)) ? [] : { pair, degree };
    }),
  );
  return candidates.sort((a, b) => b.degree - a.degree)[0]?.pair;
}

export function noteMerge(
  { state }: Store,
  context: Context,
  [[concept], [into]]: Pair,
  outcome: Merge['state'],
): void {
  state.merges.push({
    debriefId: state.open?.id ?? null,
    timestamp: timestampOf(context.now()),
    concept,
    into,
    state: outcome,
    relayedBy: callingAgents(context.env)[0]?.client ?? null,
  });
}
