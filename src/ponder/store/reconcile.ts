import { type ReinsError, refused } from '../../base/errors.ts';
import { plural } from '../../base/text.ts';
import { listed } from '../wording.ts';
import { type Audit, passName } from './audit.ts';
import { LEDGER_FILE, type Ledger, readLedger } from './ledger.ts';
import { uncopiedDecisions } from './passes.ts';
import { SESSION_FILE } from './session.ts';
import { type Copy, compareView, type Divergence, passesIn, readCopy, readView, VIEWS, type View } from './views.ts';

export interface Reconciliation {
  ledger: Ledger;
  copies: Copy[];
  /** How many entries each state file holds. */
  stored: Record<View, number>;
  divergences: Divergence[];
  unionProblems: string[];
  /** Everything that is wrong, as sentences, and those of them that repair cannot put right. */
  problems: string[];
  unrepairable: string[];
}

const repairable = (file: string, what: string): Divergence => ({
  file,
  id: null,
  field: null,
  repairable: true,
  message: `${file}: ${what}.`,
});

function interruptions({ torn, unfinished }: Ledger): Divergence[] {
  return [
    ...(torn.length
      ? [repairable(LEDGER_FILE, `it ends in ${plural(torn.length, 'line')} of a half-written batch`)]
      : []),
    ...(unfinished
      ? [repairable(SESSION_FILE, `it still owes the ${unfinished.source} batch that the ledger holds`)]
      : []),
  ];
}

function copyProblem({ file, expected, agreed, conflicts }: Copy): string[] {
  if (!conflicts)
    return agreed < expected.length
      ? [`${file}: it lacks the ledger's last ${plural(expected.length - agreed, 'record')} of its pass.`]
      : [];
  return [
    `${file}: record ${agreed + 1} is ${agreed < expected.length ? "not the ledger's at that position" : 'not in the ledger'}.`,
  ];
}

/** Holds the state files and the per-pass copies against a replay of the ledger. It writes nothing. */
function reconcile(audit: Audit, ledger: Ledger): Reconciliation {
  const stored = { units: 0, findings: 0 };
  const divergences = VIEWS.flatMap((view) => {
    const entries = readView(audit, view);
    stored[view] = entries?.length ?? 0;
    return compareView(audit, view, entries, ledger.state);
  }).concat(interruptions(ledger));

  const passes = [...new Set([...passesIn(audit), ...ledger.records.map(({ pass }) => pass)])].sort((a, b) => a - b);
  const copies = passes.map((pass) => readCopy(audit, ledger, pass));
  const unionProblems = copies.flatMap(copyProblem);
  const messages = (some: Divergence[]): string[] => some.map(({ message }) => message);
  return {
    ledger,
    copies,
    stored,
    divergences,
    unionProblems,
    problems: [...ledger.problems, ...messages(divergences), ...unionProblems],
    unrepairable: [
      ...ledger.problems,
      ...messages(divergences.filter(({ repairable }) => !repairable)),
      ...copies.filter(({ conflicts }) => conflicts).flatMap(copyProblem),
    ],
  };
}

/** The same, and a decision that has not reached its verdict.json, which nothing else depends on. */
export function diagnose(audit: Audit): Reconciliation {
  const found = reconcile(audit, readLedger(audit));
  for (const { pass } of uncopiedDecisions(audit)) {
    const divergence = repairable(`passes/${passName(pass)}/verdict.json`, `it lacks the decision in ${SESSION_FILE}`);
    found.divergences.push(divergence);
    found.problems.push(divergence.message);
  }
  return found;
}

export const unreconciled = (
  kind: 'unreconciled' | 'needs_repair' | 'unrepairable',
  { slug }: Audit,
  problems: string[],
  most: number,
): ReinsError =>
  refused(
    kind,
    `Session ${slug} does not reconcile with its ledger - ${plural(problems.length, 'divergence')}.\n${listed(problems, most, '"ponder verify --json" has them all')}`,
  );

/** The ledger, for a command that makes a claim out of it. */
export function reconciledLedger(audit: Audit): Ledger {
  const ledger = readLedger(audit);
  const { problems } = reconcile(audit, ledger);
  if (problems.length) throw unreconciled('unreconciled', audit, problems, 10);
  return ledger;
}
