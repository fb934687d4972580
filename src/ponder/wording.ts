import { indent, table, wrap } from '../base/layout.ts';
import type { Style } from '../base/operation.ts';
import { oneLine, plural } from '../base/text.ts';
import type { Origin, Removal } from './model.ts';
import { type Coverage, type FindingCounts, share } from './rules/coverage.ts';

// Phrases and layouts that several commands share. Each puts a text on one line before it lays it out, so that
// nothing a model wrote can start a line and pass for the engine's own output.

/** The plural of a lens's word for a unit. */
export const many = (noun: string): string =>
  /[^aeiou]y$/.test(noun) ? `${noun.slice(0, -1)}ies` : `${noun}${/(?:s|x|ch|sh)$/.test(noun) ? 'es' : 's'}`;

export const counted = (count: number, noun: string): string => plural(count, noun, many(noun));

/** A signal to two places. A dash is not a zero. */
export const figure = (value: number | null): string => (value === null ? '-' : value.toFixed(2));

/** The same for a share, which must not look complete or empty when it is not. */
export const shareFigure = (value: number): string => figure(share(value, 1, 2));

export const coverageLine = ({ coverage, units }: Pick<Coverage, 'coverage' | 'units'>, noun: string): string =>
  `${shareFigure(coverage)} - ${units.graded} of ${counted(units.enumerated, noun)} graded`;

export const findingsLine = ({ total, open, resolved, deferred, retracted }: FindingCounts): string =>
  `${total} total · ${open} open · ${resolved} resolved · ${deferred} deferred · ${retracted} retracted`;

/** Such as "3 add, 1 edit". */
export const opsLine = (byOp: Readonly<Record<string, number>>): string =>
  Object.entries(byOp)
    .flatMap(([op, count]) => (count ? `${count} ${op}` : []))
    .join(', ');

export function originLine({ how, marker }: Origin): string {
  if (how === 'explicit') return 'given by --project';
  if (how === 'marker') return `matched ${marker}`;
  return how === 'ponder' ? 'guessed: adopted an ancestor .ponder' : 'guessed: fell back to the working directory';
}

/** A few names for a sentence. */
export const some = (names: readonly string[], most = 8): string =>
  oneLine(names.slice(0, most).join(', ')) + (names.length > most ? ` and ${names.length - most} more` : '');

/** An indented list, which says what it leaves out. */
export function listed(lines: readonly string[], most: number, rest = 'add --json for all'): string {
  const kept = lines.slice(0, most).map((line) => `  ${oneLine(line)}`);
  return [...kept, ...(lines.length > most ? [`  … and ${lines.length - most} more; ${rest}`] : [])].join('\n');
}

/** A heading over a list; nothing if the list is empty. */
export const section = (heading: string, lines: readonly string[], most = 20): string =>
  lines.length ? `${heading}\n${listed(lines, most)}` : '';

export const columns = (cells: string[][]): string => indent(table(cells.map((row) => row.map(oneLine))).join('\n'), 2);

export type Row = readonly [label: string, value: string | null];

/** Labelled values under a title. A row without a value is left out. */
export function sheet(title: string, rows: readonly Row[], style: Style): string {
  const width = Math.max(0, ...rows.map(([label]) => label.length));
  const lines = rows.flatMap(([label, value]) =>
    (value ? wrap(oneLine(value), Math.max(40, style.width - width - 4)) : []).map(
      (line, index) => `  ${(index ? '' : label).padEnd(width)}  ${line}`,
    ),
  );
  return [style.bold(title), ...lines].join('\n');
}

export const paragraphs = (...parts: string[]): string => parts.filter(Boolean).join('\n\n');

export function ungradedSection(
  { ungraded, removedUngraded }: Pick<Coverage, 'ungraded' | 'removedUngraded'>,
  noun: string,
): string {
  const removed = new Set(removedUngraded);
  return section(
    `${counted(ungraded.length, `ungraded ${noun}`)} - stop is refused until this list is empty:`,
    ungraded.map((id) => (removed.has(id) ? `${id} (deleted without a grade, so it still counts)` : id)),
    300,
  );
}

export function describePhantom({
  phantomVerification,
  pathsChecked = [],
}: Partial<Removal> & { pathsChecked?: string[] }): string {
  if (phantomVerification === 'verified-missing') return `verified-missing: nothing is at ${pathsChecked[0]}`;
  if (!pathsChecked.length) return 'unverified: it had no path, so the claim rests on its reason alone';
  return `unverified: its path was edited, so it cannot be certified, though nothing is at ${pathsChecked.join(' or ')}`;
}
