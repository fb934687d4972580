import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import type { Outcome } from '../../base/operation.ts';
import { brief, oneLine } from '../../base/text.ts';
import { withoutSecrets } from '../../base/without-secrets.ts';
import { appendEvent, coverage, nextStep, openDebrief, progressOf } from '../debrief.ts';
import { questionsOf } from '../ledger.ts';
import { findConcept } from '../matching.ts';
import { QUESTIONS } from '../schedule.ts';
import { withStore } from '../store/store.ts';
import { rephrased } from '../wording.ts';

interface Input {
  concept: string;
  outcome: 'pass' | 'fail';
  question: string;
}

/** It does not repeat the outcome: all but one of a debrief's fails are recorded silently. */
interface Result extends Outcome {
  concept: string;
  covered: number;
  total: number;
}

export const run = ({ concept: wanted, outcome, question }: Input, context: Context): Promise<Result> =>
  withStore(context, (store) => {
    const { ledger, warnings } = store;
    const debrief = openDebrief(store);
    const before = progressOf(ledger, debrief);
    const next = nextStep(debrief, before);
    const [key, concept] = findConcept(ledger, wanted, before.waiting);
    const name = oneLine(concept.name);
    if (before.questions >= QUESTIONS)
      throw refused('too_many_questions', 'A debrief has four questions, and all four have been asked.', next);
    if (before.asked.some(([asked]) => asked === key))
      throw refused(
        'already_asked',
        `This debrief has already asked about "${name}", and each concept gets one question.`,
        next,
      );
    const earlier = rephrased(withoutSecrets(question), concept);
    if (earlier !== undefined) {
      throw failed(
        'rephrased_question',
        `That only rephrases an earlier question about "${name}": "${brief(earlier, 300)}" Ask about another caller, input or failure.`,
        next,
      );
    }
    if (debrief.picks.length && !before.waiting.some(([waiting]) => waiting === key))
      warnings.push(`"${name}" is not one of this debrief's concepts, but its question counts towards the four.`);

    const transformedFrom = questionsOf(concept).at(-1);
    appendEvent(store, context, concept, { outcome, question, ...(transformedFrom && { transformedFrom }) });
    const after = progressOf(ledger, debrief);
    return {
      concept: concept.name,
      covered: after.asked.length,
      total: after.total,
      warnings,
      next: nextStep(debrief, after),
    };
  });

export const render = (result: Result): string =>
  `Recorded the question about "${oneLine(result.concept)}": ${coverage(result)} so far.`;
