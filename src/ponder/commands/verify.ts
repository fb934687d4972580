import type { Context } from '../../base/context.ts';
import { refused } from '../../base/errors.ts';
import type { Style } from '../../base/operation.ts';
import { plural } from '../../base/text.ts';
import { reply } from '../next.ts';
import { countOps } from '../rules/metrics.ts';
import type { Audit } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { diagnose, type Reconciliation, unreconciled } from '../store/reconcile.ts';
import { repair } from '../store/repair.ts';
import { listed, opsLine, paragraphs, section, sheet } from '../wording.ts';

const MOST_SHOWN = 300;

function payloadOf(
  { ledger, copies, stored, divergences, unionProblems, unrepairable }: Reconciliation,
  rebuilt: string[],
) {
  const { records, state } = ledger;
  return {
    divergences,
    ledgerProblems: ledger.problems,
    unionProblems,
    ledgerSkipped: ledger.skipped.length,
    repaired: rebuilt.length > 0,
    rebuilt,
    unrepairable,
    counts: {
      records: records.length,
      byOp: { 'unit-seed': records.filter(({ op }) => op === 'unit-seed').length, ...countOps(records) },
      passRecords: copies.reduce((sum, { agreed }) => sum + agreed, 0),
      passes: copies.length,
      units: { stored: stored.units, derived: state.units.size },
      findings: { stored: stored.findings, derived: state.findings.size },
    },
  };
}

function verify(audit: Audit, mayRepair: boolean, context: Context) {
  let found = diagnose(audit);
  let rebuilt: string[] = [];
  if (mayRepair && found.unrepairable.length) {
    const heading = `Session ${audit.slug} cannot be rebuilt from its ledger, so nothing was changed.`;
    throw refused('unrepairable', `${heading}\n${listed(found.unrepairable, MOST_SHOWN)}`).with(payloadOf(found, []));
  }
  if (mayRepair && found.problems.length) {
    rebuilt = repair(audit, found);
    found = diagnose(audit);
  }
  if (found.problems.length) {
    const kind = found.unrepairable.length ? 'unrepairable' : 'needs_repair';
    throw unreconciled(kind, audit, found.problems, MOST_SHOWN).with(payloadOf(found, rebuilt));
  }
  return reply(audit, context, payloadOf(found, rebuilt));
}

export async function run(input: Target & { repair: boolean }, context: Context) {
  const audit = findAudit(input, context);
  return input.repair ? audit.locked(() => verify(audit, true, context)) : verify(audit, false, context);
}

export function render({ session, counts, rebuilt }: Awaited<ReturnType<typeof run>>, style: Style): string {
  const { records, byOp, passRecords, passes, units, findings } = counts;
  const rows = [
    ['ledger', `${plural(records, 'record')}${records ? ` - ${opsLine(byOp)}` : ''}`],
    ['passes', `${passRecords} of them repeated in ${plural(passes, 'pass folder')}`],
    ['units', `${units.stored} in units.json, ${units.derived} from the ledger`],
    ['findings', `${findings.stored} in findings.json, ${findings.derived} from the ledger`],
    ['result', 'reconciles'],
  ] as const;
  return paragraphs(section('Repaired from the ledger', rebuilt), sheet(`ponder verify - ${session}`, rows, style));
}
