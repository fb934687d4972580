import { plural } from '../../base/text.ts';
import { describePhantom } from '../evidence/phantom.ts';
import type { Finding, LedgerRecord, Session, Unit } from '../model.ts';
import { VOICES } from '../vocabulary.ts';
import { counted, coverageLine, figure, findingsLine, many, shareFigure } from '../wording.ts';
import { code, codeBlock, document, grid, paragraph, prose, quoted } from './markup.ts';
import { caveatsOf, type Report, type ReportedFinding, type ReportedPass } from './model.ts';

const ENDINGS: Record<string, string> = {
  converged: 'Two passes in a row were quiet, fully reviewed and confident.',
  budget: 'It ran out of passes, and did not converge.',
  perseveration: 'Nothing was moving, but it did not converge.',
  override: "It was stopped against the engine's advice, and did not converge.",
  aborted: 'It was given up unfinished.',
};

const titled = (heading: string, blocks: string[], otherwise = 'None.'): string[] => [
  heading,
  ...(blocks.length ? blocks : [otherwise]),
];

function statusLine({ status, outcome, pass, phase }: Session): string {
  if (!outcome) return `open, in pass ${pass} and owing ${phase}. These findings are not final.`;
  const reason = outcome.status === 'stopped' ? ` (${prose(outcome.reason)})` : '';
  return `${outcome.status}${reason} in pass ${pass}${status === 'applied' ? ', then applied' : ''}. ${ENDINGS[outcome.reason] ?? ''}`;
}

function opening({ slug, session, coverage, counts, groups }: Report): string[] {
  const { subject, lens, rubric, outcome, follows } = session;
  const live = groups.flatMap(({ findings }) => findings);
  const unverified = live.filter(({ evidenceCheck }) => !evidenceCheck.verified).length;
  const changed = live.filter(({ drift }) => drift.some(({ state }) => state !== 'moved')).length;
  const facts = [
    `Session: ${code(slug)}, with the ${prose(lens)} lens${follows ? `, following up ${code(follows)}` : ''}`,
    `Status: ${statusLine(session)}`,
    ...(outcome ? [`Why: ${prose(outcome.why)}`] : []),
    `Coverage: ${prose(coverageLine(coverage, rubric.unit))}`,
    `Findings: ${findingsLine(counts)}`,
    `Evidence: ${live.length - unverified} verified · ${unverified} unverified · ${changed} changed since`,
  ];
  return [`# Audit of ${prose(subject)}`, facts.map((fact) => `- ${fact}`).join('\n')];
}

function convergence(passes: ReportedPass[]): string[] {
  const rows = passes.flatMap(({ pass, judged, decided }) => {
    if (!judged) return [];
    const { coverage, novelty, churn, thrash, surprise, stall, confidenceFloor, voices } = judged.signals;
    const signals = [
      shareFigure(coverage),
      ...[novelty, churn, thrash, surprise].map(figure),
      String(stall),
      shareFigure(confidenceFloor),
      `${voices}/4`,
    ];
    return [[String(pass), ...signals, `${judged.verdict} (${prose(judged.reason)})`, decided?.decision ?? '-']];
  });
  const heading = [
    'Pass',
    'Coverage',
    'Novelty',
    'Churn',
    'Thrash',
    'Surprise',
    'Stall',
    'Confidence floor',
    'Voices',
    'Advice',
    'Decision',
  ];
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

function findingBlocks(finding: ReportedFinding): string[] {
  const { id, title, severity, dimension, score, confidence, effort, status, detail, evidence, quote, recommendation } =
    finding;
  const grades = [
    `**${severity}**`,
    prose(dimension),
    `score ${score}/5`,
    `confidence ${confidence}`,
    ...(effort ? [`effort ${effort}`] : []),
    status,
  ];
  const check = finding.evidenceCheck.verified ? ` (verified${quote ? '' : ' to exist; no quote'})` : '';
  return [
    `#### ${id} ${prose(title)}`,
    grades.join(' · '),
    paragraph(detail),
    evidence.length ? `Evidence: ${evidence.map(code).join(', ')}${check}` : '',
    quote ? codeBlock(quote) : '',
    ...caveatsOf(finding).map((caveat) => `**${prose(caveat)}**`),
    recommendation ? `Recommendation: ${prose(recommendation)}` : '',
  ];
}

const unitBlocks = ({ id, label, path, removedInPass }: Unit): string[] => [
  `### ${prose(label)}`,
  [code(id), ...(path ? [code(path)] : []), ...(removedInPass ? [`removed in pass ${removedInPass}`] : [])].join(' · '),
];

function retraction({ id, unit, title, history }: Finding): string {
  const last = history.findLast(({ op }) => op === 'delete') ?? history.at(-1);
  return `- ${id} ${prose(title)} (${code(unit)}), pass ${last?.pass}, ${last?.perspective}\n${quoted(last?.why ?? '', '  ')}`;
}

function deliberationBlocks({ pass, deliberation }: ReportedPass): string[] {
  if (!deliberation) return [];
  const { question, skipped, why } = deliberation;
  if (skipped) return [`### Pass ${pass}`, 'Deliberation was skipped.', quoted(why ?? '')];
  const speeches = VOICES.flatMap((voice) => {
    const speech = deliberation[voice];
    const name = `**${voice[0]?.toUpperCase()}${voice.slice(1)}**`;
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
    record.perspective ?? 'seed',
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
      groups.flatMap(({ unit, findings }) => [...unitBlocks(unit), ...findings.flatMap(findingBlocks)]),
    ),
    ...titled('## Retracted', retracted.length ? [retracted.map(retraction).join('\n')] : []),
    ...titled('## Deliberation', passes.flatMap(deliberationBlocks)),
    ...titled('## Ledger', records.length ? [ledger] : []),
  ]);
}
