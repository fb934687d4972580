import { absolutePath } from '../../shell/ground.ts';
import type { Step } from '../../shell/step.ts';
import { operands, pathFrom } from '../../shell/words.ts';
import type { Attempt } from '../attempt.ts';
import type { RuleKind } from '../kind.ts';
import { describeOrder, evaluateOrder, looksBack, ORDER_FIELDS, type Order } from '../order.ts';

/** A file must have been read, by a tool or a command. */
export interface RequireRead extends Order {
  kind: 'require-read';
  glob: string;
}

function reads({ glob }: RequireRead, attempt: Attempt, steps: readonly Step[]): boolean {
  const { action, site } = attempt;
  const named = steps.flatMap(({ folder, args }) => operands(args).map((word) => pathFrom(folder, word)));
  // Whoever edits a file has seen it.
  const paths = [
    ...(action.kind === 'read' ? [action.subject] : []),
    ...action.changes.map(({ path }) => path),
    ...named,
  ];
  return paths.some((path) =>
    site.locate(absolutePath(attempt.ground, path), 'edit').some((name) => attempt.covers([glob], name)),
  );
}

export const requireRead: RuleKind<RequireRead> = {
  name: 'require-read',
  fields: { glob: { type: 'glob', required: true }, ...ORDER_FIELDS },
  describe: (rule) => `require a reading of ${rule.glob} ${describeOrder(rule)}`,
  looksBack,
  evaluate: (rule, attempt, earlier) =>
    evaluateOrder(rule, attempt, earlier, {
      undone: `${rule.glob} has not been read`,
      // A read that failed shows that the file is not there to be read.
      doneBy: (deed) => (reads(rule, deed.attempt, deed.attempt.steps) ? 'yes' : 'no'),
      doneIn: (steps) => reads(rule, attempt, steps),
    }),
};
