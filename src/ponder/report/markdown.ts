import { plural } from '../../base/text.ts';
import type { Finding, LedgerRecord, Session, Unit } from '../model.ts';
import { VOICES } from '../vocabulary.ts';
import { counted, coverageLine, describePhantom, figure, findingsLine, many } from '../wording.ts';
import { code, codeBlock, document, grid, joined, passage, prose, quoted } from './markup.ts';
import {
  capitalised,
  caveatsOf,
  ENDINGS,
  evidenceCounts,
  type Report,
  type ReportedFinding,
  type ReportedPass,
  retractionOf,
  SIGNAL_HEADINGS,
  signalCells,
} from './model.ts';

const MOST_IN_SUMMARY = 40;

const titled = (heading: string, blocks: string[], otherwise = 'None.'): string[] => [
  heading,
  ...(blocks.length ? blocks : [otherwise]),
];

function statusLine({ status, outcome, pass, phase }: Session): string {
  if (!outcome) return `open, in pass ${pass} and owing ${phase}. These findings are not final.`;
  const reason = outcome.status === 'stopped' ? ` (${prose(outcome.reason)})` : '';
  return `${outcome.status}${reason} in pass ${pass}${status === 'applied' ? ', then applied' : ''}. ${ENDINGS.get(outcome.reason) ?? ''}`;
}

function opening(report: Report): string[] {
  const { slug, session, coverage, counts } = report;
  const { subject, lens, rubric, outcome, follows } = session;
  const { verified, unverified, changed } = evidenceCounts(report);
  const facts = [
    `Session: ${code(slug)}, with the ${prose(lens)} lens${follows ? `, following up ${code(follows)}` : ''}`,
    `Status: ${statusLine(session)}`,
    ...(outcome ? [`Why: ${prose(outcome.why)}`] : []),
    `Coverage: ${prose(coverageLine(coverage, rubric.unit))}`,
    `Findings: ${findingsLine(counts)}`,
    `Evidence: ${verified} verified · ${unverified} unverified · ${changed} changed since`,
  ];
  const pressing = (['must', 'should'] as const).flatMap((wanted) =>
    report.groups.flatMap(({ findings }) =>
      findings.filter(({ severity, status }) => severity === wanted && status === 'open'),
    ),
  );
  const rows = pressing
    .slice(0, MOST_IN_SUMMARY)
    .map(({ id, severity, title, unit }) => [id, severity, prose(title), prose(unit)]);
  return [
    `# Audit of ${prose(subject)}`,
    facts.map((fact) => `- ${fact}`).join('\n'),
    rows.length ? grid(['Finding', 'Severity', 'Title', 'Unit'], rows) : '',
    pressing.length > rows.length ? `And ${pressing.length - rows.length} more to fix, under Findings.` : '',
  ];
}

function convergence(passes: ReportedPass[]): string[] {
  const rows = passes.flatMap(({ pass, judged, decided }) => {
    if (!judged) return [];
    const signals = signalCells(judged.signals);
    return [[String(pass), ...signals, `${judged.verdict} (${prose(judged.reason)})`, decided?.decision ?? '-']];
  });
  const heading = ['Pass', ...SIGNAL_HEADINGS, 'Advice', 'Decision'];
  const reasons = passes.flatMap(({ pass, decided }) =>
    decided ? `- Pass ${pass}, ${decided.decision}: ${prose(decided.why)}` : [],
  );
  return titled(
    '## Convergence',
    rows.length ? [grid(heading, rows), reasons.join('\n')] : [],
    'No pass has been judged.',
  );
}

function overrides({ history }: Session): string[] {
  const blocks = history
    .filter(({ override }) => override)
    .map(
      ({ pass, verdict, reason, decision, why }) =>
        `- Pass ${pass}: advised ${verdict} (${prose(reason)}), decided ${decision}\n${quoted(why, '  ')}`,
    );
  return titled('## Overrides', blocks);
}

function predictions(passes: ReportedPass[]): string[] {
  const rows = passes.flatMap(({ pass, prediction, judged }) => {
    const { churn = null, surprise = null } = judged?.signals ?? {};
    return prediction
      ? [[String(pass), ...[prediction.churn, churn, surprise].map(figure), prose(prediction.claim)]]
      : [];
  });
  return titled(
    '## Prediction vs reality',
    rows.length ? [grid(['Pass', 'Predicted churn', 'Actual', 'Surprise', 'Claim'], rows)] : [],
  );
}

const valueText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

const settings = (set: object): string =>
  Object.entries(set)
    .map(([name, value]) => `${name} = ${code(valueText(value) || '""')}`)
    .join(', ');

const amendment = ({ pass, perspective, why }: LedgerRecord, target: string, what: string): string =>
  `- ${code(target)}, pass ${pass}, ${perspective}: ${what}\n${quoted(why, '  ')}`;

function coverageSection({ session, coverage, records, units }: Report): string[] {
  const noun = session.rubric.unit;
  const ungraded = new Set(coverage.ungraded);
  const missed = units
    .filter(({ id }) => ungraded.has(id))
    .map(
      ({ id, label, removedInPass }) =>
        `- ${code(id)} ${prose(label)}${removedInPass ? ` (deleted in pass ${removedInPass} without a grade, so it still counts)` : ''}`,
    );
  const corrected = records.flatMap((record) =>
    record.op === 'unit-edit' ? amendment(record, record.target, settings(record.set)) : [],
  );
  const removals = records.flatMap((record) => (record.op === 'unit-delete' ? record : []));
  const removed = removals.flatMap((record) =>
    record.phantom ? [] : amendment(record, record.target, record.removalKind),
  );
  const phantoms = removals.flatMap((record) =>
    record.phantom ? amendment(record, record.target, prose(describePhantom(record))) : [],
  );
  const part = (heading: string, lines: string[]): string[] =>
    lines.length ? [`### ${prose(heading)}`, lines.join('\n')] : [];
  return [
    '## Coverage',
    prose(`${coverage.units.graded} of ${counted(coverage.units.enumerated, noun)} graded.`),
    ...part('Ungraded', missed),
    ...part(`Corrected ${many(noun)}`, corrected),
    ...part(`Removed ${many(noun)}`, removed),
    ...part('Phantom units', phantoms),
  ];
}

function findingBlock(finding: ReportedFinding): string {
  const { id, title, severity, dimension, score, confidence, effort, status, detail, evidence, quote, recommendation } =
    finding;
  const check = finding.evidenceCheck.verified ? ' (verified)' : '';
  return joined([
    `#### ${id} ${prose(title)}`,
    `**${severity}** · ${prose(dimension)} · score ${score}/5 · confidence ${confidence}${effort ? ` · effort ${effort}` : ''} · ${status}`,
    passage(detail),
    evidence.length ? `Evidence: ${evidence.map(code).join(', ')}${check}` : '',
    quote ? codeBlock(quote) : '',
    joined(caveatsOf(finding).map((caveat) => `**${prose(caveat)}**`)),
    recommendation ? `Recommendation: ${prose(recommendation)}` : '',
  ]);
}

const unitBlocks = ({ id, label, path, removedInPass }: Unit): string[] => [
  `### ${prose(label)}`,
  [code(id), ...(path ? [code(path)] : []), ...(removedInPass ? [`removed in pass ${removedInPass}`] : [])].join(' · '),
];

function retraction(finding: Finding): string {
  const { id, unit, title } = finding;
  const { pass, perspective, why } = retractionOf(finding);
  return `- ${id} ${prose(title)} (${code(unit)}), pass ${pass}, ${perspective}\n${quoted(why, '  ')}`;
}

function deliberationBlocks({ pass, deliberation }: ReportedPass): string[] {
  if (!deliberation) return [];
  const { question, skipped, why } = deliberation;
  if (skipped) return [`### Pass ${pass}`, 'Deliberation was skipped.', quoted(why ?? '')];
  const speeches = VOICES.flatMap((voice) => {
    const speech = deliberation[voice];
    const name = `**${capitalised(voice)}**`;
    if (!speech) return `${name} was silent.`;
    return [
      `${name}${speech.confidence === null ? '' : ` (confidence ${speech.confidence})`}`,
      quoted(speech.argument),
    ];
  });
  return [`### Pass ${pass}`, question ? `Question: ${prose(question)}` : '', ...speeches];
}

function ledgerRow(record: LedgerRecord, index: number): string[] {
  const target = record.op === 'unit-seed' ? plural(record.units.length, 'unit') : prose(record.target);
  const set = 'set' in record ? Object.entries(record.set).map(([name, value]) => `${name} = ${valueText(value)}`) : [];
  return [
    String(index + 1),
    String(record.pass),
    record.op,
    target,
    record.perspective ?? (record.source === 'resolve' ? 'after closing' : 'seed'),
    prose(record.why),
    prose(set.join('; ')),
  ];
}

export function reportMarkdown(report: Report): string {
  const { session, passes, groups, retracted, records } = report;
  const ledger = grid(['#', 'Pass', 'Op', 'Target', 'Voice', 'Why', 'Set'], records.map(ledgerRow));
  return document([
    ...opening(report),
    ...convergence(passes),
    ...overrides(session),
    ...predictions(passes),
    ...coverageSection(report),
    ...titled(
      '## Findings',
      groups.map(({ unit, findings }) => joined(unitBlocks(unit).concat(findings.map(findingBlock)))),
    ),
    ...titled('## Retracted', retracted.length ? [retracted.map(retraction).join('\n')] : []),
    ...titled('## Deliberation', passes.flatMap(deliberationBlocks)),
    ...titled('## Ledger', records.length ? [ledger] : []),
  ]);
}
