import { indent, padded, widthOf, wrap } from '../base/layout.ts';
import type { Style } from '../base/operation.ts';
import { brief, oneLine } from '../base/text.ts';
import { shortId } from './draft.ts';
import type { Finding, Severity } from './finding.ts';
import type { Input, Result } from './homework.ts';
import { notesOn, WORDINGS } from './wording/index.ts';
import type { Wording } from './wording/wording.ts';

/** The worst few in full and the next few by title fit on about one screen. */
const SHOWN = { inFull: 3, byTitle: 12, quotes: 5 };
const LABEL_WIDTH = 10;
const MARGIN = 3;

interface View {
  style: Style;
  words: Wording;
  all: boolean;
  manyProjects: boolean;
}

function badge(severity: Severity, { style, words }: View): string {
  const paint = { critical: style.red, high: style.red, medium: style.yellow, low: style.dim }[severity];
  return paint(`[${words.severities[severity]}]`);
}

function evidenceLines({ evidence, count }: Finding, { style, words, all }: View, width: number): string[] {
  const shown = all
    ? evidence
    : evidence
        .filter(({ occurrence }) => occurrence <= (evidence.length > SHOWN.quotes ? 1 : count))
        .slice(0, SHOWN.quotes);
  const rows = shown.map(({ session, line, role, quote }) => ({
    place: `${shortId(session)}:${line}`,
    role: words.roles[role],
    quote,
  }));
  const [placeWidth = 0, roleWidth = 0] = (['place', 'role'] as const).map((column) =>
    rows.reduce((widest, row) => Math.max(widest, widthOf(row[column])), 0),
  );
  const room = Math.max(30, width - placeWidth - roleWidth - 2);
  const lines = rows.flatMap(({ place, role, quote }) =>
    wrap(all ? oneLine(quote) : brief(quote, room * 2 - 15), room).map((part, index) =>
      index
        ? indent(part, placeWidth + roleWidth + 2)
        : `${style.dim(padded(place, placeWidth))} ${style.cyan(padded(role, roleWidth))} ${part}`,
    ),
  );
  const more = count - (shown.at(-1)?.occurrence ?? count);
  return lines.length
    ? [...lines, ...(more ? [style.dim(words.moreOccurrences(more))] : [])]
    : wrap(words.noEvidence, width);
}

function inFull(finding: Finding, number: number, view: View): string {
  const { style, words } = view;
  const { labels } = words;
  const width = Math.max(30, style.width - MARGIN - LABEL_WIDTH);
  const rules = finding.rules.flatMap(({ id, file, line, text }) =>
    wrap(`${id} ${file}:${line} ${brief(text, 160)}`, width),
  );
  const [project = '', ...others] = finding.projects;
  const rows: [string, string[]][] = [
    [labels.project, view.manyProjects ? [`${style.path(project)}${others.length ? ` (+${others.length})` : ''}`] : []],
    [labels.symptom, wrap(finding.symptom, width)],
    [labels.evidence, evidenceLines(finding, view, width)],
    [labels.cause, wrap(finding.cause, width)],
    [labels.rules, rules],
    [labels.proposal, wrap(finding.proposal, width)],
  ];
  const body = rows.flatMap(([label, lines]) =>
    lines.map((line, index) => style.dim(padded(index ? '' : label, LABEL_WIDTH)) + line),
  );
  return `${heading(finding, number, view, style.bold)}\n${indent(body.join('\n'), MARGIN)}`;
}

const heading = (finding: Finding, number: number, view: View, paint = (text: string): string => text): string =>
  `${number}. ${badge(finding.severity, view)} ${paint(finding.title)} ${view.style.dim(`(${notesOn(finding, view.words)}) ${finding.id}`)}`;

function summaryOf(
  { findings, counts, scope, agent }: Result,
  severity: Severity | undefined,
  { style, words }: View,
): string {
  const subject = [
    scope.project && style.path(scope.project),
    scope.session && `${scope.client} ${shortId(scope.session)}`,
    words.read(scope.sessions, scope.humanMessages),
  ];
  const clean = !findings.length && !scope.belowSeverity;
  return [
    `${style.bold(words.retrospective)}: ${subject.filter(Boolean).join(', ')}`,
    ...(findings.length ? [words.found(counts)] : []),
    ...(clean ? [style.green(words.nothingFound)] : []),
    ...(clean && !agent ? [style.dim(words.onlyCode)] : []),
    ...(agent ? [style.dim(words.agentRead(agent.client, agent.pages, agent.accepted, agent.refused.length))] : []),
    ...(severity && scope.belowSeverity ? [style.dim(words.filtered(severity, scope.belowSeverity))] : []),
  ].join('\n');
}

function filingOf({ draft, issue, filing }: Result, { style, words }: View): string {
  if (!draft) return '';
  const filed = filing === 'filed' ? issue : words.filing[filing];
  return `${words.labels.draft}: ${style.path(draft)}\n${words.labels.filed}: ${filed}`;
}

export function render(result: Result, style: Style, { all, severity }: Input): string {
  const { findings, scope } = result;
  const words = WORDINGS[result.lang];
  if (!scope.sessions && !findings.length) return words.noSessions;
  const view: View = {
    style,
    words,
    all,
    manyProjects: new Set(findings.flatMap(({ projects }) => projects)).size > 1,
  };

  const detailed = all ? findings : findings.slice(0, SHOWN.inFull);
  const rest = findings.slice(detailed.length);
  const titles = chooseTitles(rest).map((finding) => heading(finding, findings.indexOf(finding) + 1, view));
  const cut = rest.length > 0 || (!all && findings.some(({ evidence }) => evidence.length > SHOWN.quotes));
  return [
    summaryOf(result, severity, view),
    ...detailed.map((finding, index) => inFull(finding, index + 1, view)),
    [
      ...(titles.length ? [style.bold(words.labels.also), ...titles] : []),
      ...(cut ? [style.dim(words.moreFindings(rest.length - titles.length))] : []),
      ...(findings.length ? [style.dim(words.howToDismiss)] : []),
    ].join('\n'),
    filingOf(result, view),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The most serious, but with room for the first of every category, so that a long run of one hides no other. */
function chooseTitles(findings: Finding[]): Finding[] {
  const firstOfCategory = new Map(
    findings
      .filter(({ confidence }) => confidence === 'high')
      .toReversed()
      .map((finding) => [finding.category, finding]),
  );
  const chosen = new Set(
    [...new Set([...firstOfCategory.values(), ...findings])].slice(0, Math.max(SHOWN.byTitle, firstOfCategory.size)),
  );
  return findings.filter((finding) => chosen.has(finding));
}
