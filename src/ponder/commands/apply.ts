import type { Context } from '../../base/context.ts';
import { failed, refused } from '../../base/errors.ts';
import { widthOf, wrap } from '../../base/layout.ts';
import type { Style } from '../../base/operation.ts';
import { oneLine } from '../../base/text.ts';
import { markApplied } from '../lifecycle.ts';
import { commandFor, finished, reply } from '../next.ts';
import { Bridge } from '../oca/bridge.ts';
import { noteApplied } from '../oca/memory.ts';
import { buildPlan, type Plan, planHeadline, planMarkdown } from '../report/plan.ts';
import { type Audit, timeOf } from '../store/audit.ts';
import { findAudit, type Target } from '../store/catalogue.ts';
import { readStored, writeStored } from '../store/documents.ts';
import { shown } from '../values.ts';
import { SEVERITIES, type Severity } from '../vocabulary.ts';
import { paragraphs } from '../wording.ts';

const MOST_UNITS_SHOWN = 100;

/** The named severities, and every one above the least of them. */
function severitiesFrom(list: string): Severity[] {
  const ranks = list
    .split(/[,\s]+/)
    .filter(Boolean)
    .map((name) => SEVERITIES.indexOf(name as Severity));
  if (!ranks.length || ranks.includes(-1))
    throw failed(
      'usage',
      `--severity takes any of ${SEVERITIES.join(', ')}, with commas between (got ${shown(list)}).`,
    );
  return SEVERITIES.slice(0, Math.max(...ranks) + 1);
}

function planFor(audit: Audit, severities: Severity[], dryRun: boolean): Plan {
  const { status, pass, phase } = audit.session;
  if (status === 'aborted') throw refused('session_aborted', `Session ${audit.slug} was aborted, so it has no plan.`);
  if (status === 'open' && !dryRun)
    throw refused(
      'session_open',
      `Session ${audit.slug} is still open on pass ${pass} (${phase}). Finish it, or preview with --dry-run.`,
    );
  return buildPlan(audit, severities);
}

async function savePlan(audit: Audit, severities: Severity[], path: string, context: Context): Promise<Plan> {
  const bridge = new Bridge(context);
  await bridge.ready(audit);
  const { plan, isFirst } = await audit.locked(() => {
    const plan = planFor(audit, severities, false);
    const isFirst = audit.session.status !== 'applied';
    const ticked = new Set(readStored(path)?.match(/(?<=^- \[[xX]\] )f-\d+/gm));
    writeStored(path, planMarkdown(plan, ticked));
    markApplied(audit, timeOf(context));
    return { plan, isFirst };
  });
  if (isFirst) await bridge.write(audit, 'apply', (sql) => noteApplied(sql, audit, plan.count));
  return plan;
}

export async function run(input: Target & { severity: string; dryRun: boolean }, context: Context) {
  const { dryRun } = input;
  const severities = severitiesFrom(input.severity);
  const audit = findAudit(input, context);
  const path = dryRun ? null : audit.file('apply-plan.md');
  const plan = path === null ? planFor(audit, severities, true) : await savePlan(audit, severities, path, context);

  const { status } = audit.session;
  const resolveCommand = commandFor(audit, 'resolve <id>', context);
  const result = reply(audit, context, { dryRun, status, path, ...plan, resolveCommand });
  if (status === 'applied') result.next = finished(status);
  else if (status !== 'open') {
    const command = commandFor(audit, `apply --severity ${severities.join(',')}`, context);
    result.next = { phase: 'done', command, note: 'saves this plan, and marks the session applied' };
  }
  return result;
}

export function render(result: Awaited<ReturnType<typeof run>>, style: Style): string {
  const { plan, path, status, resolveCommand } = result;
  const body = (text: string): string => {
    const line = oneLine(text);
    const width = Math.max(40, style.width - 4);
    return `    ${widthOf(line) <= width ? line : wrap(line, width).join('\n    ')}`;
  };
  const groups = plan.slice(0, MOST_UNITS_SHOWN).map(({ unit, label, findings }, index) => {
    const steps = findings.map(
      ({ id, severity, effort, title, recommendation, evidence, caveats }) =>
        `  ${id} ${severity}${effort ? `, effort ${effort}` : ''} - ${oneLine(title)}` +
        (recommendation && `\n${body(`Do: ${recommendation}`)}`) +
        (evidence.length ? `\n${body(`At: ${evidence.join(', ')}`)}` : '') +
        caveats.map((caveat) => `\n${style.yellow(body(caveat))}`).join(''),
    );
    return [style.bold(`${index + 1}. ${oneLine(label)} (${unit})`), ...steps].join('\n');
  });
  return paragraphs(
    planHeadline(result),
    ...groups,
    plan.length > groups.length ? `… and ${plan.length - groups.length} more units; add --json for all` : '',
    path ? `Wrote ${oneLine(path)}. The session is applied; no source was edited.` : 'Dry run: nothing was written.',
    plan.length && status !== 'open' ? `Once a finding is fixed: ${resolveCommand}` : '',
  );
}
