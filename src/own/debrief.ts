import type { Context } from '../base/context.ts';
import { refused } from '../base/errors.ts';
import { shellWord } from '../base/text.ts';
import {
  byName,
  type Concept,
  conceptsOf,
  follow,
  isAnswer,
  type Keyed,
  type Ledger,
  type LedgerEvent,
} from './ledger.ts';
import { QUESTIONS } from './schedule.ts';
import type { Debrief } from './store/state.ts';
import type { Store } from './store/store.ts';
import { Repository } from './survey/repository.ts';
import { timestampOf } from './timestamps.ts';

// Where a debrief stands. What was asked is read from the ledger, so the two files cannot disagree.

export const ADD = 'reins own add --name <name> --description <text>';

/** The inbox. Never another debrief, since nothing may hint at when one is due. */
export const AFTERWARDS = 'reins';

export function openDebrief({ state }: Store): Debrief {
  if (state.open) return state.open;
  throw refused('no_debrief', 'No debrief is under way in this project.', 'reins own start');
}

/** The concepts that these keys stand for now, each once, by name. */
export const conceptsAt = (ledger: Ledger, keys: string[]): Keyed[] =>
  [...new Map(keys.map((key) => follow(ledger, key)).filter((found) => found !== undefined))].sort(byName);

export interface Progress {
  /** By name, as are the rest. */
  asked: Keyed[];
  /** Picked, and still to be asked about. */
  waiting: Keyed[];
  /** A merge can leave two on one concept. */
  questions: number;
  total: number;
}

export function progressOf(ledger: Ledger, { id, picks }: Debrief): Progress {
  const concepts = conceptsOf(ledger);
  const keys: string[] = [];
  for (const [key, { events }] of concepts) {
    for (const event of events) if (event.debriefId === id && isAnswer(event)) keys.push(key);
  }
  const waiting = keys.length < QUESTIONS ? conceptsAt(ledger, picks).filter(([key]) => !keys.includes(key)) : [];
  return { asked: conceptsAt(ledger, keys), waiting, questions: keys.length, total: concepts.length };
}

export const namesOf = (concepts: Keyed[]): string[] => concepts.map(([, { name }]) => name);

export function nextStep({ picks }: Debrief, { waiting, questions }: Progress): string {
  const [name] = namesOf(waiting);
  if (name !== undefined) return `reins own record ${option('concept', name)} --outcome <outcome> --question <text>`;
  return picks.length || questions >= QUESTIONS ? 'reins own close' : 'reins own sample';
}

/** A value that looks like a flag has to be joined to its own. */
export const option = (flag: string, value: string): string =>
  `--${flag}${value.startsWith('-') ? '=' : ' '}${shellWord(value)}`;

export const coverage = ({ covered, total }: { covered: number; total: number }): string =>
  `covered ${covered} of ${total}`;

/** The time and the commit are never the model's to give. */
export function appendEvent(
  store: Store,
  context: Context,
  { events }: Concept,
  event: Pick<LedgerEvent, 'outcome' | 'question' | 'transformedFrom'>,
): void {
  const commit = new Repository(store.checkout, context.env).head();
  events.push({ debriefId: openDebrief(store).id, timestamp: timestampOf(context.now()), commit, ...event });
  store.saveLedger();
}
