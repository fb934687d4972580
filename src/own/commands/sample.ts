import type { Context } from '../../base/context.ts';
import { indent, wrap } from '../../base/layout.ts';
import type { Outcome, Style } from '../../base/operation.ts';
import { oneLine, plural } from '../../base/text.ts';
import { ADD, conceptsAt, coverage, namesOf, nextStep, openDebrief, progressOf } from '../debrief.ts';
import { conceptsOf, type Ledger, type LedgerEvent, questionsOf } from '../ledger.ts';
import { pickConcepts } from '../schedule.ts';
import type { Debrief } from '../store/state.ts';
import { withStore } from '../store/store.ts';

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

/** Each concept stands as the debrief found it. Otherwise a verdict of "changed" would put it out of reach. */
const historiesBefore = ({ id }: Debrief, ledger: Ledger): [string, LedgerEvent[]][] =>
  conceptsOf(ledger).map(([key, { events }]) => [key, events.filter(({ debriefId }) => debriefId !== id)]);

export const run = (_: object, context: Context): Promise<Result> =>
  withStore(context, (store) => {
    const debrief = openDebrief(store);
    const { ledger } = store;
    if (!conceptsAt(ledger, debrief.picks).length) {
      debrief.picks = pickConcepts(historiesBefore(debrief, ledger), context.now());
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
      total: progress.total,
      asked: namesOf(progress.asked),
      warnings: store.warnings,
      next: concepts.length ? nextStep(debrief, progress) : ADD,
    };
  });

export function render(result: Result, style: Style): string {
  if (!result.total) return 'The ledger has no concepts yet.';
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
  const { concepts, asked, total } = result;
  const soFar = asked.length ? ` So far: ${coverage({ covered: asked.length, total })}.` : '';
  return [...entries, `This debrief asks about ${concepts.length} of ${plural(total, 'concept')}.${soFar}`].join(
    '\n\n',
  );
}
