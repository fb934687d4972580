import { consent } from '../../base/consent.ts';
import type { Context } from '../../base/context.ts';
import type { Outcome } from '../../base/operation.ts';
import { oneLine } from '../../base/text.ts';
import { nextStep, progressOf } from '../debrief.ts';
import { mergeConcepts } from '../merging.ts';
import { mergeCommand, mergeQuestion, namedPair, noteMerge, type Proposal, proposalOf } from '../proposals.ts';
import { withStore } from '../store/store.ts';
import { timestampOf } from '../timestamps.ts';

interface Input extends Proposal {
  dryRun: boolean;
  yes: boolean;
}

interface Result extends Outcome, Proposal {
  merged: boolean;
  /** Both concepts with their descriptions. */
  preview: string;
}

export async function run(input: Input, context: Context): Promise<Result> {
  const { pair, warnings } = await withStore(context, (store) => ({
    pair: namedPair(store, input),
    warnings: store.warnings,
  }));
  const proposal = proposalOf(pair);
  const preview = pair.map(([, { name, description }]) => oneLine(`${name}: ${description}`)).join('\n');
  const command = mergeCommand(pair);
  if (input.dryRun) return { ...proposal, merged: false, preview, warnings, next: command };

  const decision = { yes: input.yes, preview, question: mergeQuestion(proposal), next: `${command} --dry-run` };
  const merged = await consent(context, decision);
  return withStore(context, (store) => {
    const { ledger, state } = store;
    // The ledger was not locked while the person thought.
    const current = namedPair(store, { concept: pair[0][0], into: pair[1][0] });
    if (merged) {
      mergeConcepts(ledger, ...current, timestampOf(context.now()));
      store.saveLedger();
    }
    noteMerge(store, context, current, merged ? 'merged' : 'declined');
    store.saveState();
    return {
      ...proposal,
      merged,
      preview,
      warnings,
      next: state.open && nextStep(state.open, progressOf(ledger, state.open)),
    };
  });
}

export function render(result: Result, _: unknown, { dryRun }: Input): string {
  if (dryRun) return `${result.preview}\n\n${mergeQuestion(result)} Nothing has been changed.`;
  return result.merged ? oneLine(`Merged "${result.concept}" into "${result.into}".`) : 'They stay two concepts.';
}
