import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import { oneLine, plural } from '../../base/text.ts';
import { standingOf } from '../evidence/ageing.ts';
import { Sources } from '../evidence/sources.ts';
import type { Finding, Revision } from '../model.ts';
import { commandFor, finished, reply } from '../next.ts';
import { isPressing } from '../rules/coverage.ts';
import type { State } from '../rules/state.ts';
import { type Audit, timeOf } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { commitAfterClosing } from '../store/commit.ts';
import { reconciledLedger } from '../store/reconcile.ts';
import { shown } from '../values.ts';
import type { FindingStatus } from '../vocabulary.ts';
import { paragraphs, some } from '../wording.ts';

interface Input extends Target {
  ids: string[];
  as: Exclude<FindingStatus, 'retracted'>;
  why?: string;
}

const REASONS: Record<Input['as'], string> = {
  resolved: 'Fixed after the audit closed.',
  deferred: 'Deferred after the audit closed.',
  open: 'Reopened after the audit closed.',
};

function findingNamed(id: string, { findings }: State, { slug }: Audit): Finding {
  const finding = findings.get(id);
  if (!finding) throw failed('unknown_finding', `Session ${slug} has no finding ${shown(id)}. Nothing was changed.`);
  if (finding.status === 'retracted') throw failed('unknown_finding', `${id} was retracted. Nothing was changed.`);
  return finding;
}

/** A fix may lie elsewhere, so this is no reason to refuse. */
function untouchedWarnings(findings: Finding[], project: string): string[] {
  const changed = new Set(standingOf(findings, new Sources(project)).changed.map(({ id }) => id));
  const ids = findings.flatMap(({ id, evidenceCheck }) => (evidenceCheck.anchors.length && !changed.has(id) ? id : []));
  return ids.length ? [`The cited code of ${some(ids)} is as it was. If that is a mistake, use --as open.`] : [];
}

function record(audit: Audit, { ids, as: status, why }: Input, context: Context) {
  const { slug, session } = audit;
  if (session.status === 'open')
    throw refused('session_open', `Session ${slug} is still open, so send a "change" delta that sets "status".`);
  const ledger = reconciledLedger(audit);
  const named = [...new Set(ids)].map((id) => findingNamed(id, ledger.state, audit));
  const changing = named.filter((finding) => finding.status !== status);
  const heading = { perspective: null, why: why ?? REASONS[status], pass: session.pass };
  const revisions = changing.map(({ id }): Revision => ({ op: 'change', target: id, set: { status }, ...heading }));
  const state = commitAfterClosing(audit, ledger, revisions, timeOf(context));

  const remaining = [...state.findings.values()].filter(isPressing).map(({ id }) => id);
  const findings = named.map(({ id, title }) => ({ id, title, status }));
  const warnings = status === 'resolved' ? untouchedWarnings(changing, audit.project) : [];
  const next = remaining.length
    ? { phase: 'done', command: commandFor(audit, 'apply --dry-run --severity should', context) }
    : finished(session.status);
  return { ...reply(audit, context, { findings, remaining }, warnings), next };
}

export function run(input: Input, context: Context) {
  const audit = findAudit(input, context);
  return audit.locked(() => record(audit, input, context));
}

export const render = ({ session, findings, remaining }: Awaited<ReturnType<typeof run>>): string =>
  paragraphs(
    findings.map(({ id, status, title }) => `${id} is ${status} - ${oneLine(title)}`).join('\n'),
    `${session} has ${plural(remaining.length, 'open finding')} of severity must or should.`,
  );
