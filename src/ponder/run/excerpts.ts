import type { Env } from '../../base/context.ts';
import { redact } from '../../base/redact.ts';
import { clip, oneLine } from '../../base/text.ts';
import { isCredentialsFile } from '../../clients/commands.ts';
import { parseCitation } from '../evidence/citation.ts';
import { filesInScope } from '../evidence/scope.ts';
import type { Sources } from '../evidence/sources.ts';
import type { Finding, Unit } from '../model.ts';
import { inBatches } from '../rules/batching.ts';

// The agent has no tools, so all that it is to read goes into its prompts. Nothing is left out for being long.

const PAGE_BYTES = 100_000;
const LONGEST_LINE = 4000;

/** Some lines of one file, numbered. */
interface Excerpt {
  path: string;
  from: number;
  to: number;
  text: string;
  bytes: number;
}

/** What one call reads. A unit too long for a page has several, each to itself. */
export interface Page {
  units: Unit[];
  excerpts: Excerpt[];
  /** Which of a long unit's pages this is, from 1, and how many it has. */
  part: [number, number] | null;
}

/** Text, and not a credentials file, whose values no pattern can be trusted to find. */
export const mayBeShown = (path: string, sources: Sources): boolean =>
  !isCredentialsFile(path) && sources.get(path).text?.includes('\0') === false;

/** Secrets are removed after the lines are numbered, because a key may span many of them. */
function excerptsOf(path: string, sources: Sources): Excerpt[] {
  const lines = sources.get(path).lines ?? [];
  const numbered = redact(lines.map((line, index) => `${index + 1}\t${line}`).join('\n')).split('\n');
  const excerpts: Excerpt[] = [];
  let number = 0;
  for (const whole of numbered) {
    const line = `${clip(whole, LONGEST_LINE)}\n`;
    const bytes = Buffer.byteLength(line);
    number = Number.parseInt(line, 10) || number;
    const last = excerpts.at(-1);
    if (last && last.bytes + bytes <= PAGE_BYTES)
      Object.assign(last, { to: number, text: last.text + line, bytes: last.bytes + bytes });
    else excerpts.push({ path, from: number, to: number, text: line, bytes });
  }
  return excerpts;
}

/** The text files at a unit's path; or, if there are none, those that its findings cite. */
function filesOf(unit: Unit, findings: Finding[], sources: Sources, env: Env): string[] {
  const at = (place: string): string[] => {
    const path = sources.get(place).kind === 'missing' ? parseCitation(place).path : place;
    const files = sources.get(path).kind === 'folder' ? filesInScope({ scan: [path] }, sources.root, env) : [path];
    return (files ?? []).filter((file) => mayBeShown(file, sources));
  };
  const own = unit.path ? at(unit.path) : [];
  if (own.length) return own;
  return [
    ...new Set(findings.filter((finding) => finding.unit === unit.id).flatMap(({ evidence }) => evidence.flatMap(at))),
  ];
}

const sizeOf = (excerpts: Excerpt[]): number => excerpts.reduce((sum, { bytes }) => sum + bytes, 0);

/** Keeps the order, and starts a new group where the next item would overfill a page. */
function packed<T>(items: T[], excerptsIn: (items: T[]) => Excerpt[]): T[][] {
  const groups: T[][] = [];
  for (const item of items) {
    const last = groups.at(-1);
    if (last && sizeOf(excerptsIn([...last, item])) <= PAGE_BYTES) last.push(item);
    else groups.push([item]);
  }
  return groups;
}

/** The pages on which some units are read, and the units that have no source to show. */
export function paginate(
  units: Unit[],
  findings: Finding[],
  sources: Sources,
  env: Env,
): { pages: Page[]; unseen: Unit[] } {
  const byFile = new Map<string, Excerpt[]>();
  const ofFile = (path: string): Excerpt[] => {
    if (!byFile.has(path)) byFile.set(path, excerptsOf(path, sources));
    return byFile.get(path) ?? [];
  };
  const byUnit = new Map(units.map((unit) => [unit, filesOf(unit, findings, sources, env).flatMap(ofFile)]));
  const excerptsIn = (some: Unit[]): Excerpt[] => [...new Set(some.flatMap((unit) => byUnit.get(unit) ?? []))];
  const isSeen = (unit: Unit): boolean => excerptsIn([unit]).length > 0;

  const pages = inBatches(units.filter(isSeen))
    .flatMap((batch) => packed(batch, excerptsIn))
    .flatMap((group) => {
      const parts = packed(excerptsIn(group), (excerpts) => excerpts);
      return parts.map(
        (excerpts, index): Page => ({
          units: group,
          excerpts,
          part: parts.length > 1 ? [index + 1, parts.length] : null,
        }),
      );
    });
  return { pages, unseen: units.filter((unit) => !isSeen(unit)) };
}

/** Whether a page has what is needed to judge a finding. On a long unit, that is the page with its first cited line. */
export function isOnPage({ unit, evidence }: Finding, page: Page, pages: Page[]): boolean {
  if (!page.units.some(({ id }) => id === unit)) return false;
  if (!page.part) return true;
  const own = pages.filter(({ units }) => units === page.units);
  const holders = evidence.map(parseCitation).flatMap(({ path, ranges }) => {
    const line = ranges[0]?.from ?? 1;
    return own.filter(({ excerpts }) => excerpts.some((e) => e.path === path && e.from <= line && line <= e.to));
  });
  return (holders[0] ?? own[0]) === page;
}

/** Every line of source starts with its number, so none can pass for a heading of the prompt. */
export const sourceText = ({ excerpts }: Page): string =>
  excerpts.map(({ path, from, to, text }) => `## ${oneLine(path)}, lines ${from}-${to}\n${text}`).join('\n');
