import { plural } from '../../base/text.ts';
import type { Audit } from '../store/audit.ts';
import { reconciledLedger } from '../store/reconcile.ts';
import { SEVERITIES, type Severity } from '../vocabulary.ts';
import { code, document, prose } from './markup.ts';
import { caveatsOf, groupByUnit } from './model.ts';

/** The open findings of some severities, by unit, the most pressing first. Refuses an audit that does not reconcile. */
export function buildPlan(audit: Audit, severities: Severity[]) {
  const { state } = reconciledLedger(audit);
  const open = [...state.findings.values()].filter(({ status }) => status === 'open');
  const chosen = open.filter(({ severity }) => severities.includes(severity));
  // A note asks for no work.
  const hidden = SEVERITIES.filter((severity) => severity !== 'note' && !severities.includes(severity))
    .map((severity) => ({ severity, count: open.filter((finding) => finding.severity === severity).length }))
    .filter(({ count }) => count > 0);
  const plan = groupByUnit(chosen, state, audit.project).map(({ unit, findings }) => ({
    unit: unit.id,
    label: unit.label,
    path: unit.path,
    findings: findings.map((finding) => {
      const { id, title, dimension, score, severity, confidence, effort, evidence, recommendation } = finding;
      const caveats = caveatsOf(finding);
      if (unit.removedInPass) caveats.push(`Its unit left the inventory in pass ${unit.removedInPass}.`);
      return {
        id,
        title,
        dimension,
        score,
        severity,
        confidence,
        effort,
        evidence,
        recommendation,
        caveats,
      };
    }),
  }));
  return { subject: audit.session.subject, severities, count: chosen.length, hidden, plan };
}

export type Plan = ReturnType<typeof buildPlan>;

export function planHeadline({ count, plan, severities, hidden }: Plan): string {
  const shown = `${plural(count, 'open finding')} of severity ${severities.join(' or ')}, on ${plural(plan.length, 'unit')}.`;
  const least = hidden.at(-1)?.severity;
  const counts = hidden.map((one) => `${one.count} ${one.severity}`).join(' and ');
  return least ? `${shown} Also open, and left out: ${counts}. To include them, use --severity ${least}.` : shown;
}

export function planMarkdown(plan: Plan, ticked: Set<string>): string {
  const groups = plan.plan.flatMap(({ unit, label, findings }, index) => {
    const steps = findings.map(
      ({ id, severity, effort, title, recommendation, evidence, caveats }) =>
        `- [${ticked.has(id) ? 'x' : ' '}] ${id} **${severity}**${effort ? `, effort ${effort}` : ''}: ${prose(title)}` +
        (recommendation && `\n  - Do: ${prose(recommendation)}`) +
        (evidence.length ? `\n  - At: ${evidence.map(code).join(', ')}` : '') +
        caveats.map((caveat) => `\n  - ${prose(caveat)}`).join(''),
    );
    return [`## ${index + 1}. ${prose(label)} (${code(unit)})`, steps.join('\n')];
  });
  return document([`# Work plan for ${prose(plan.subject)}`, planHeadline(plan), ...groups]);
}
