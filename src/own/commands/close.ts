import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import { indent, wrap } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { oneLine } from '../../base/text.ts';
import { AFTERWARDS, coverage, openDebrief, progressOf } from '../debrief.ts';
import { conceptsOf, type Keyed, type Ledger, type LedgerEvent } from '../ledger.ts';
import { findConcept } from '../matching.ts';
import {
  mergeCommand,
  mergeQuestion,
  namedPair,
  noteMerge,
  noticedPair,
  type Proposal,
  proposalOf,
} from '../proposals.ts';
import { withStore } from '../store/store.ts';
import { contentOf, sharedCount } from '../words.ts';

interface Input {
  card?: string;
  lesson?: string;
  reveal?: string;
  merge?: string;
  into?: string;
}

export interface Closing {
  debriefId: string;
  failCard: { concept: string; description: string; question: string; lesson: string | null } | null;
  reveal: string | null;
  mergeProposal: Proposal | null;
  covered: number;
  total: number;
}

/** The concept whose name the rest of the ledger draws on most. */
function mostCentral(ledger: Ledger, candidates: Keyed[]): Keyed | undefined {
  if (candidates.length < 2) return candidates[0];
  const texts = conceptsOf(ledger).map(([key, { name, description }]) => ({
    key,
    words: contentOf(`${name} ${description}`),
  }));
  const weighed = candidates.map((candidate) => {
    const name = contentOf(candidate[1].name);
    const others = texts.filter(({ key }) => key !== candidate[0]);
    return {
      candidate,
      mentions: others.reduce((sum, { words }) => sum + sharedCount(name, words) / (name.size || 1), 0),
    };
  });
  return weighed.sort((a, b) => b.mentions - a.mentions)[0]?.candidate;
}

function failCardOf(ledger: Ledger, asked: Keyed[], id: string, { card, lesson }: Input): Closing['failCard'] {
  const failOf = ([, { events }]: Keyed): LedgerEvent | undefined =>
    events.find(({ debriefId, outcome }) => debriefId === id && outcome === 'fail');
  const failures = asked.filter(failOf);
  if (lesson && !card && failures.length > 1)
    throw failed('usage', '--lesson needs --card, to say which concept it is about.', 'reins own close --help');
  const chosen = card ? findConcept(ledger, card, failures) : mostCentral(ledger, failures);
  const event = chosen && failOf(chosen);
  if (chosen && event) {
    const [, { name, description }] = chosen;
    return { concept: name, description, question: event.question ?? '', lesson: lesson ?? null };
  }
  if (!card && !lesson) return null;
  const which = card ? `"${oneLine(card)}" was not` : 'none was';
  throw failed(
    'nothing_failed',
    `A card is for a concept that was failed in this debrief, and ${which}.`,
    'reins own close',
  );
}

export function run(input: Input, context: Context): Promise<Closing & Outcome> {
  const { merge, into, reveal = null } = input;
  if (!merge !== !into) throw failed('usage', '--merge and --into go together.', 'reins own close --help');
  return withStore(context, (store) => {
    const { ledger, state, warnings } = store;
    const debrief = openDebrief(store);
    const { asked, total } = progressOf(ledger, debrief);
    const events = conceptsOf(ledger).flatMap(([, { events }]) =>
      events.filter(({ debriefId }) => debriefId === debrief.id),
    );
    const failCard = failCardOf(ledger, asked, debrief.id, input);
    if (reveal && !events.some(({ outcome }) => outcome === 'pass'))
      throw failed(
        'nothing_passed',
        'A reveal follows from a question that was passed in this debrief, and none was.',
        'reins own close',
      );

    const pair = merge && into ? namedPair(store, { concept: merge, into }) : noticedPair(store, debrief);
    if (pair) noteMerge(store, context, pair, 'proposed');
    // After a debrief in which nothing happened, the new work is still new.
    if (events.length || debrief.added.length) state.last = debrief;
    state.open = null;
    store.saveState();
    return {
      debriefId: debrief.id,
      failCard,
      reveal,
      mergeProposal: pair ? proposalOf(pair) : null,
      covered: asked.length,
      total,
      warnings,
      next: pair ? mergeCommand(pair) : AFTERWARDS,
    };
  });
}

export function describeClosing(result: Closing, style: Style): string {
  const { failCard, reveal, mergeProposal } = result;
  // A lesson can hold code, so its own line breaks and indentation stay.
  const fitted = (line: string): string[] => (line.length > style.width - 2 ? wrap(line, style.width - 2) : [line]);
  const block = (title: string, ...texts: string[]): string =>
    `${style.bold(title)}\n${indent(texts.join('\n').split('\n').flatMap(fitted).join('\n'), 2)}`;
  return [
    failCard &&
      block(
        `Worth another look: ${oneLine(failCard.concept)}`,
        failCard.question,
        '',
        failCard.lesson ?? failCard.description,
      ),
    reveal && block('One thing that follows', reveal),
    `Debrief closed: ${coverage(result)}.`,
    mergeProposal && `${mergeQuestion(mergeProposal)} They look like one concept.`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

export const render = (result: Closing & Outcome, style: Style): string => describeClosing(result, style);
