import type { Place } from '../base/locations.ts';
import type { Step } from '../base/operation.ts';
import { isWithin } from '../git/project.ts';
import type { Finding, Session, Signals, Unit } from './model.ts';
import { commandFor, owedStep } from './next.ts';
import { buildReport, caveatsOf, ENDINGS, type ReportedFinding } from './report/model.ts';
import { isPressing } from './rules/coverage.ts';
import { QUIET_CHURN } from './rules/verdict.ts';
import type { Audit } from './store/audit.ts';
import { Catalogue } from './store/catalogue.ts';
import { readLedger } from './store/ledger.ts';
import { SEVERITIES } from './vocabulary.ts';

export interface AuditSummary
  extends Pick<Session, 'slug' | 'subject' | 'lens' | 'status' | 'pass' | 'maxPasses' | 'tally' | 'updatedAt'> {
  /** What an open audit owes. */
  owes: Step | null;
}

interface ListedFinding
  extends Pick<Finding, 'id' | 'status' | 'title' | 'detail' | 'severity' | 'evidence' | 'quote' | 'recommendation'> {
  caveats: string[];
  /** The reason given for its latest revision. */
  why: string | null;
}

export interface AuditDetail extends AuditSummary {
  /** What its way of ending means. */
  ending: string | null;
  /** A pass with less churn than this is quiet. */
  quietChurn: number;
  passes: { pass: number; signals: Signals; advice: string; decision: string | null; why: string | null }[];
  /** The units that keep the audit from stopping. */
  ungraded: Pick<Unit, 'id' | 'label' | 'path'>[];
  /** The open findings, most pressing first. */
  findings: ListedFinding[];
  /** Those that are deferred, resolved or retracted. */
  closed: ListedFinding[];
  reportCommand: string;
}

function summaryOf(audit: Audit, place: Place): AuditSummary {
  const { subject, lens, status, pass, maxPasses, tally, updatedAt } = audit.session;
  const owes = status === 'open' ? owedStep(audit, place) : null;
  return { slug: audit.slug, subject, lens, status, pass, maxPasses, tally, updatedAt, owes };
}

/** This project's audits, the most recently touched first. */
export function listAudits(place: Place): { audits: AuditSummary[]; warnings: string[] } {
  const catalogue = new Catalogue(place);
  const damaged = catalogue.all().unreadable.filter(({ folder }) => isWithin(folder, catalogue.root.project));
  return {
    audits: catalogue.local().map((audit) => summaryOf(audit, place)),
    warnings: damaged.map(({ problem }) => problem),
  };
}

export interface OpenFinding extends Pick<Finding, 'id' | 'severity' | 'title'> {
  audit: string;
  /** Prints the audit's work plan. */
  command: string;
}

/** What the finished audits say must or should be fixed, and nobody has resolved. The musts come first. */
export function openFindings(place: Place): { findings: OpenFinding[]; warnings: string[] } {
  const isFinished = ({ session }: Audit): boolean => session.status !== 'open' && session.status !== 'aborted';
  const warnings: string[] = [];
  const findings = new Catalogue(place)
    .local()
    .filter(isFinished)
    .flatMap((audit) => {
      const { state, problems } = readLedger(audit);
      if (problems.length) {
        warnings.push(`The ledger of the audit ${audit.slug} is damaged: ${commandFor(audit, 'verify', place)}`);
        return [];
      }
      const command = commandFor(audit, 'apply --dry-run --severity should', place);
      const pressing = [...state.findings.values()].filter(isPressing);
      return pressing.map(({ id, severity, title }) => ({ audit: audit.slug, id, severity, title, command }));
    });
  return {
    findings: findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
    warnings,
  };
}

function listedFinding(finding: ReportedFinding): ListedFinding {
  const { id, status, title, detail, severity, evidence, quote, recommendation, history } = finding;
  const why = history.slice(1).at(-1)?.why ?? null;
  return { id, status, title, detail, severity, evidence, quote, recommendation, caveats: caveatsOf(finding), why };
}

export function auditDetail(place: Place, slug: string): AuditDetail {
  const audit = new Catalogue(place).find(slug);
  const { passes, groups, retracted, coverage, units, session } = buildReport(audit);
  const ungraded = new Set(coverage.ungraded);
  const findings = [...groups.flatMap((group) => group.findings), ...retracted.map((one) => ({ ...one, drift: [] }))]
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .map(listedFinding);
  const { outcome } = session;
  return {
    ...summaryOf(audit, place),
    ending: outcome && (ENDINGS.get(outcome.reason) ?? ENDINGS.get(outcome.status) ?? null),
    quietChurn: QUIET_CHURN,
    passes: passes.flatMap(({ pass, judged, decided }) =>
      judged
        ? {
            pass,
            signals: judged.signals,
            advice: judged.verdict,
            decision: decided?.decision ?? null,
            why: decided?.why ?? null,
          }
        : [],
    ),
    ungraded: units.filter(({ id }) => ungraded.has(id)).map(({ id, label, path }) => ({ id, label, path })),
    findings: findings.filter(({ status, severity }) => status === 'open' && severity !== 'note'),
    closed: findings.filter(({ status }) => status !== 'open'),
    reportCommand: commandFor(audit, 'report --format html', place),
  };
}
