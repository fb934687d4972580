import type { Context } from '../../base/context.ts';
import { indent, wrap } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { oneLine, plural } from '../../base/text.ts';
import { ADD, conceptsAt, coverage, namesOf, nextStep, openDebrief, progressOf } from '../debrief.ts';
import { conceptsOf, type Ledger, type Mark, markOf, questionsOf } from '../ledger.ts';
import { Picker } from '../schedule.ts';
import { skimLedger } from '../store/skim.ts';
import type { Debrief } from '../store/state.ts';
import { type Store, withStore } from '../store/store.ts';

const QUESTIONS_SHOWN = 10;

export interface Picked {
  name: string;
  description: string;
  /** Oldest first, with no word of when they were asked or how they went. */
  priorQuestions: string[];
}

interface Result extends Outcome {
  concepts: Picked[];
  covered: number;
  total: number;
  /** Those that this debrief has already asked about. */
  asked: string[];
}

/** What one pass over the ledger finds out for a debrief. */
class Reading {
  readonly picker: Picker;
  /** The keys of the concepts on which the debrief has recorded something. */
  readonly touched: string[] = [];
  readonly visit: (key: string, marks: Mark[]) => void;

  constructor({ id }: Debrief, now: number) {
    const isEarlier = ({ debriefId }: Mark): boolean => debriefId !== id;
    this.picker = new Picker(now);
    this.visit = (key, marks) => {
      const untouched = marks.every(isEarlier);
      if (!untouched) this.touched.push(key);
      // Each concept stands as the debrief found it. Otherwise a verdict of "changed" would put it out of reach.
      this.picker.offer(key, untouched ? marks : marks.filter(isEarlier));
    };
  }
}

/** `ledger` holds at least the concepts that the debrief concerns. `fresh` would be its picks, if it had none. */
interface Excerpt {
  ledger: Ledger;
  total: number;
  fresh: string[];
}

function bySkimming({ path }: Store, debrief: Debrief, now: number): Excerpt | null {
  const { picker, touched, visit } = new Reading(debrief, now);
  const skimmed = skimLedger(path, visit);
  if (!skimmed) return null;
  const fresh = picker.picks();
  const ledger: Ledger = new Map();
  for (const key of [...debrief.picks, ...fresh, ...touched]) {
    const concept = skimmed.concept(key);
    if (!concept) return null; // It has been merged, and only the whole ledger can say into what.
    ledger.set(key, concept);
  }
  return { ledger, total: skimmed.total, fresh };
}

function inFull({ ledger }: Store, debrief: Debrief, now: number): Excerpt {
  const { picker, visit } = new Reading(debrief, now);
  const concepts = conceptsOf(ledger);
  for (const [key, { events }] of concepts) visit(key, events.map(markOf));
  return { ledger, total: concepts.length, fresh: picker.picks() };
}

export const run = (_: object, context: Context): Promise<Result> =>
  withStore(context, (store) => {
    const debrief = openDebrief(store);
    const { ledger, total, fresh } = bySkimming(store, debrief, context.now()) ?? inFull(store, debrief, context.now());
    if (!conceptsAt(ledger, debrief.picks).length) {
      debrief.picks = fresh;
      store.saveState();
    }
    const concepts = conceptsAt(ledger, debrief.picks).map(([, concept]) => ({
      name: concept.name,
      description: concept.description,
      priorQuestions: questionsOf(concept),
    }));
    const progress = progressOf(ledger, debrief);
    return {
      concepts,
      covered: concepts.length,
      total,
      asked: namesOf(progress.asked),
      warnings: store.warnings,
      next: concepts.length ? nextStep(debrief, progress) : ADD,
    };
  });

export function render(result: Result, style: Style): string {
  if (!result.total) return `The ledger has no concepts yet: ${coverage(result)}.`;
  const paragraph = (text: string): string => wrap(text, style.width - 6).join('\n');
  const entries = result.concepts.map(({ name, description, priorQuestions }) => {
    const hidden = priorQuestions.length - QUESTIONS_SHOWN;
    const lines = [
      paragraph(description),
      ...(priorQuestions.length ? [style.dim('Asked before:')] : []),
      ...(hidden > 0 ? [`… ${plural(hidden, 'older question')}; --json lists them all`] : []),
      ...priorQuestions.slice(-QUESTIONS_SHOWN).map((question) => `- ${indent(paragraph(question), 2).trimStart()}`),
    ];
    const done = result.asked.includes(name) ? style.dim('  (asked in this debrief)') : '';
    return `${style.bold(oneLine(name))}${done}\n${indent(lines.join('\n'), 2)}`;
  });
  return [...entries, `This debrief: ${coverage(result)}.`].join('\n\n');
}
