import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import { oneLine } from '../../base/text.ts';
import { appendEvent, nextStep, openDebrief, progressOf } from '../debrief.ts';
import { findConcept } from '../matching.ts';
import { withStore } from '../store/store.ts';
import { descriptionWarnings } from '../wording.ts';

interface Result extends Outcome {
  concept: string;
}

export const run = (input: { concept: string; description?: string }, context: Context): Promise<Result> =>
  withStore(context, (store) => {
    const debrief = openDebrief(store);
    const progress = progressOf(store.ledger, debrief);
    const [, concept] = findConcept(store.ledger, input.concept, progress.waiting);
    const noted = concept.events.some(({ debriefId, outcome }) => debriefId === debrief.id && outcome === 'changed');
    const description = oneLine(input.description ?? '');
    if (description) concept.description = description;
    if (!noted) appendEvent(store, context, concept, { outcome: 'changed' });
    else if (description) store.saveLedger();
    store.warnings.push(...descriptionWarnings(description));
    return { concept: concept.name, warnings: store.warnings, next: nextStep(debrief, progress) };
  });

export const render = ({ concept }: Result): string =>
  `Noted that the code of "${oneLine(concept)}" has changed. That takes none of the four questions.`;
