import { readHandedIn } from '../../agent/handed-in.ts';
import type { Context } from '../../base/context.ts';
import { failed } from '../../base/errors.ts';
import type { Outcome } from '../../base/operation.ts';
import { brief, plural } from '../../base/text.ts';
import { withHistory } from '../../history/history.ts';
import { readRules } from '../../instructions/rulebook.ts';
import type { Proposal } from '../../notes/proposals.ts';
import { backtestLine, isWanted } from '../backtest/describe.ts';
import {
  describeRefusal,
  OFFERED,
  type Passed,
  type Refusal,
  stageHandedIn,
  verifyGuards,
} from '../written/handed-in.ts';

const GUARDS = { noun: 'guard', schema: OFFERED, help: 'reins rules add --help' };
const EXAMPLES_SHOWN = 4;

interface Result extends Outcome {
  /** Those whose quote and examples hold, each with its backtest. */
  passed: Passed[];
  /** Those of them that are new in the queue. */
  proposals: Proposal[];
  /** The ids of the waiting guards that they replace. */
  withdrawn: string[];
  refused: Refusal[];
}

function entryOf({ file, line, rule, description, backtest }: Passed): string {
  const quotes = backtest.examples.filter((one) => !isWanted(one)).map(({ quote }) => `- ${brief(quote, 160)}`);
  const lines = [backtestLine(backtest, rule), ...[...new Set(quotes)].slice(0, EXAMPLES_SHOWN)];
  return [`${file}:${line} ${description}`, ...lines.map((text) => `  ${text}`)].join('\n');
}

export const render = ({ passed, proposals, withdrawn }: Result): string =>
  [
    `${plural(passed.length, 'guard')} passed, and ${proposals.length} ${proposals.length === 1 ? 'is' : 'are'} newly staged for review.`,
    ...(withdrawn.length
      ? [`They take the place of ${plural(withdrawn.length, 'earlier guard')} for the same lines.`]
      : []),
    ...passed.map(entryOf),
  ].join('\n');

export async function run({ file }: { file?: string }, context: Context): Promise<Result> {
  const offered = await readHandedIn(context, file, GUARDS);
  const {
    sessions,
    here: project,
    warnings,
  } = await withHistory(context, ({ sessions, here, warnings }) => ({ sessions, here, warnings }));
  const book = await readRules(project.root, context);
  const { claims, passed, refused } = await verifyGuards(context, offered, { book, project, sessions });
  const outcome = { passed, ...(await stageHandedIn(context, claims, project, sessions)), refused };
  const result = { ...outcome, warnings: [...warnings, ...book.warnings], next: 'reins review' };
  if (!refused.length) return result;
  const list = refused.map((refusal) => `- ${describeRefusal(refusal)}`);
  const message = [
    render(result),
    `\n${plural(refused.length, 'guard')} failed. Correct or drop each, and send those lines' guards again.`,
    ...list,
  ];
  throw failed('bad_guards', message.join('\n'), 'reins rules add').with(outcome);
}
