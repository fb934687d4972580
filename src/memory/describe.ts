import { indent, padded, widthOf, wrap } from '../base/layout.ts';
import type { Style } from '../base/operation.ts';
import { brief, plural } from '../base/text.ts';
import { backtestLine, backtestLines, whereSaid } from '../guards/backtest/describe.ts';
import { localTime } from '../history/describe.ts';
import { bestQuoteFirst, type Proposal, quoteOf, wordingOf } from '../notes/proposals.ts';
import { describeRule } from '../rules/rule.ts';

const LABEL_WIDTH = 10;
const NARROWEST_TITLE = 20;

export const scopeName = (project: string | null, { path }: Pick<Style, 'path'>): string =>
  project === null ? 'every project' : path(project);

/** Breaks a note's lines to fit, and keeps the breaks that it has. */
export const fitted = (text: string, width: number): string =>
  text
    .split('\n')
    .flatMap((line) => wrap(line, width))
    .join('\n');

interface Heading {
  /** What comes before the title, with the gap between them. */
  label: string;
  paint(text: string): string;
  title: string;
  aside: string;
}

/** An entry's first line. What does not fit goes under the title. */
export function headingOf({ label, paint, title, aside }: Heading, style: Style): string {
  const margin = widthOf(label);
  const room = Math.max(NARROWEST_TITLE, style.width - margin);
  const lines = wrap(title, room);
  const note = `(${aside})`;
  if (widthOf(`${lines.at(-1)} ${note}`) <= room) lines.push(`${lines.pop()} ${style.dim(note)}`);
  else lines.push(...wrap(note, room).map((line) => style.dim(line)));
  return label.replace(/\S+/, (word) => paint(word)) + lines.join(`\n${' '.repeat(margin)}`);
}

function support({ kind, prevalence: { k, n }, evidence, source }: Proposal): string {
  if (!evidence.length) return source === 'manual' ? 'proposed by hand' : `from ${source}`;
  const counted = n ? `${k} of ${plural(n, 'session')}` : plural(evidence.length, 'quote');
  if (kind === 'preference' && source !== 'homework' && k > 1) return `you asked for this in ${counted}`;
  return k || !n ? counted : `${counted}; said outside that window`;
}

const originOf = ({ written }: Proposal): string => (written ? `${written.file}:${written.line}` : '');

const reachOf = (proposal: Proposal): string | null => (proposal.decision?.note ?? proposal).project;

const VERBS = { create: '', supersede: ', supersedes a note', expire: '' };

const facts = (proposal: Proposal, style: Pick<Style, 'path'>): string =>
  [proposal.rule ? originOf(proposal) : support(proposal), scopeName(reachOf(proposal), style)]
    .filter(Boolean)
    .join(', ') + VERBS[proposal.action];

/** A proposal as an entry of a list. */
export function listed(proposal: Proposal, style: Style): string {
  const { id, kind, why, rule, backtest } = proposal;
  const quote = quoteOf(proposal);
  const lines = [
    brief(wordingOf(proposal), 320),
    quote && `“${quote}”`,
    why && `Why: ${brief(why, 320)}`,
    backtest && backtestLine(backtest, rule),
  ].filter(Boolean);
  const title = rule ? `${kind}: ${describeRule(rule)}` : kind;
  return [
    headingOf({ label: `${id}  `, paint: style.cyan, title, aside: facts(proposal, style) }, style),
    indent(fitted(lines.join('\n'), style.width - 2), 2),
  ].join('\n');
}

export function listing(proposals: Proposal[], style: Style, most: number, more: string): string {
  const left = proposals.length - most;
  const shown = proposals.slice(0, most).map((proposal) => listed(proposal, style));
  return [...shown, ...(left > 0 ? [style.dim(`And ${left} more. ${more}`)] : [])].join('\n');
}

/** How many quotes a card takes to show them all. */
export const mostQuotes = ({ evidence, backtest }: Proposal): number =>
  Math.max(evidence.length, backtest?.examples.length ?? 0);

function bodyLabel({ action, rule }: Proposal): string {
  if (action === 'expire') return 'Expire';
  return rule ? 'Reason' : 'Note';
}

/** All that a person needs to decide on a proposal. */
export function card(proposal: Proposal, style: Pick<Style, 'path' | 'width'>, quotes: number): string {
  const { evidence, replaces, why, decision, rule, backtest } = proposal;
  const width = style.width - LABEL_WIDTH - 2;
  const shown = bestQuoteFirst(proposal)
    .slice(0, quotes)
    .flatMap((one) => [...wrap(`“${one.quote}”`, width), `  ${whereSaid(one)}`]);
  const decided = decision && [
    `${proposal.status} ${localTime(decision.at)}`,
    decision.relayedBy && `relayed by ${decision.relayedBy}`,
    decision.reason && `because: ${decision.reason}`,
  ];
  const rows: [string, string[]][] = [
    ['Guard', rule ? wrap(describeRule(rule), width) : []],
    [bodyLabel(proposal), fitted(wordingOf(proposal), width).split('\n')],
    ['From', proposal.written ? [originOf(proposal)] : []],
    ['Replaces', replaces ? wrap(replaces.body, width) : []],
    ['Why', why ? wrap(why, width) : []],
    ['For', [scopeName(reachOf(proposal), style)]],
    ['Seen in', evidence.length ? [support(proposal)] : []],
    ['Source', proposal.source === 'dream' ? [] : [proposal.source]],
    ['Evidence', [...shown, ...(evidence.length > quotes ? [`and ${evidence.length - quotes} more`] : [])]],
    ['Backtest', backtest ? backtestLines(backtest, rule, width, quotes) : []],
    ['Decision', decided ? wrap(decided.filter(Boolean).join(', '), width) : []],
  ];
  const lines = rows.flatMap(([label, texts]) =>
    texts.map((text, index) => padded(index ? '' : label, LABEL_WIDTH) + text),
  );
  return indent(lines.join('\n'), 2);
}
