import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import { oneLine } from '../../base/text.ts';
import { withoutSecrets } from '../../base/without-secrets.ts';
import { namesOf, nextStep, progressOf } from '../debrief.ts';
import { type Concept, freeKey } from '../ledger.ts';
import { lookalikes, matchConcept } from '../matching.ts';
import { withStore } from '../store/store.ts';
import { descriptionWarnings } from '../wording.ts';

const MOST_SIMILAR = 3;

interface Input {
  name: string;
  description: string;
  distinct: boolean;
}

interface Result extends Outcome {
  /** As the ledger has it. */
  concept: Pick<Concept, 'name' | 'description'>;
  /** False if it matched one that was there. */
  added: boolean;
  similar: string[];
}

export function run(input: Input, context: Context): Promise<Result> {
  // It is matched against what is stored, and its key is made from its name.
  const fresh = withoutSecrets({ name: oneLine(input.name), description: oneLine(input.description) });
  return withStore(context, (store) => {
    const { ledger, state, warnings } = store;
    const [, match] = matchConcept(ledger, fresh, input.distinct) ?? [];
    const similar = match || input.distinct ? [] : lookalikes(ledger, fresh).slice(0, MOST_SIMILAR);
    warnings.push(...descriptionWarnings(fresh.description));
    if (!match) {
      const key = freeKey(ledger, fresh.name);
      ledger.set(key, { ...fresh, events: [] });
      store.saveLedger();
      state.open?.added.push(key);
      store.saveState();
      if (state.open?.picks.length) warnings.push('This debrief already has its concepts, so this one is for another.');
    }
    const { name, description } = match ?? fresh;
    return {
      concept: { name, description },
      added: !match,
      similar: namesOf(similar.map(({ concept }) => concept)),
      warnings,
      next: state.open ? nextStep(state.open, progressOf(ledger, state.open)) : 'reins own start',
    };
  });
}

export function render({ concept, added, similar }: Result, _: unknown, input: Input): string {
  const name = oneLine(concept.name);
  if (added) {
    const alike = similar.map((other) => `"${oneLine(other)}"`).join(', ');
    return `Added "${name}".${alike && `\nIt resembles ${alike}. If one is the same concept, propose a merge at the close.`}`;
  }
  const other =
    input.distinct || name === oneLine(input.name) ? '' : '\nIf yours is another concept, add it with --distinct.';
  return `The ledger already has this as "${name}": ${oneLine(concept.description)}${other}`;
}
