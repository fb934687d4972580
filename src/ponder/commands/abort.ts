import type { Context } from '../../base/context.ts';
import { abortAudit } from '../lifecycle.ts';
import { type Reply, reply } from '../next.ts';
import { Bridge } from '../oca/bridge.ts';
import { noteEnd } from '../oca/memory.ts';
import { requireOpen } from '../rules/phases.ts';
import { timeOf } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { isInterrupted, readLedger } from '../store/ledger.ts';
import { diagnose, unreconciled } from '../store/reconcile.ts';

export async function run(input: Target & { why: string }, context: Context) {
  const audit = findAudit(input, context);
  const bridge = new Bridge(context);
  await bridge.ready(audit);
  await audit.locked(() => {
    requireOpen(audit.session);
    // Half a batch can be told from damage only while its phase is still owed.
    if (isInterrupted(readLedger(audit))) {
      const { problems, unrepairable } = diagnose(audit);
      if (!unrepairable.length) throw unreconciled('needs_repair', audit, problems, 10);
    }
    abortAudit(audit, input.why, timeOf(context));
  });
  await bridge.write(audit, 'end', (sql) => noteEnd(sql, audit));
  return reply(audit, context, { status: audit.session.status, why: input.why });
}

export const render = ({ session }: Reply): string =>
  `Session ${session} is aborted. Its ledger and the reason are kept.`;
