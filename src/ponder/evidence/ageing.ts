import { plural } from '../../base/text.ts';
import type { Anchor, Finding } from '../model.ts';
import { liveFindings } from '../rules/coverage.ts';
import type { State } from '../rules/state.ts';
import { some } from '../wording.ts';
import { findRuns, imprint, indentOf } from './imprint.ts';
import { Sources } from './sources.ts';

/** Cited code that is no longer as it was. Code that only `moved` reads the same at other lines. */
export interface Drift {
  state: 'moved' | 'changed' | 'gone';
  evidence: string;
  /** Where moved lines are now. */
  now: string | null;
}

export interface Standing {
  unverified: { id: string; unit: string; problems: string[] }[];
  /** Findings whose cited code was changed or deleted. */
  changed: { id: string; unit: string; drift: Drift[] }[];
  /** Findings whose cited code is intact at other lines. */
  moved: { id: string; unit: string; drift: Drift[] }[];
}

export const cite = (path: string, from: number | null, to: number | null): string =>
  from === null ? path : `${path}:${from}${to === from ? '' : `-${to}`}`;

/** Where cited lines start now. If they were one of several alike, and one has come or gone, there is no telling which. */
function movedTo(lines: string[], from: number, to: number, anchor: Anchor): number | undefined {
  const starts = findRuns(lines, to - from + 1, anchor);
  if (!anchor.copy) return starts.sort((a, b) => Math.abs(a - from) - Math.abs(b - from))[0];
  return starts.length === anchor.copy[1] ? starts[anchor.copy[0] - 1] : undefined;
}

const keepsIndent = ({ path, indent }: Anchor, lines: string): boolean => !indent || indent === indentOf(path, lines);

function driftOf(anchor: Anchor, sources: Sources): Drift | null {
  const { path, from, to, hash } = anchor;
  const source = sources.get(path);
  const cited = source.kind === 'file' && from !== null && to !== null ? source.excerpt(from, to) : source.text;
  if (typeof cited === 'string' && imprint(cited).hash === hash && keepsIndent(anchor, cited)) return null;
  const { kind, lines } = source;
  const evidence = cite(path, from, to);
  if (lines && from !== null && to !== null) {
    const start = movedTo(lines, from, to, anchor);
    if (start && keepsIndent(anchor, lines.slice(start - 1, start + to - from).join('\n')))
      return { state: 'moved', evidence, now: cite(path, start, start + to - from) };
  }
  return { state: kind === 'missing' ? 'gone' : 'changed', evidence, now: null };
}

/** How the evidence of some findings stands against the code as it is now. */
export function standingOf(findings: Finding[], sources: Sources): Standing {
  const standing: Standing = { unverified: [], changed: [], moved: [] };
  for (const { id, unit, evidenceCheck } of findings) {
    const { verified, problems, anchors } = evidenceCheck;
    if (!verified) standing.unverified.push({ id, unit, problems });
    const drift = anchors.flatMap((anchor) => driftOf(anchor, sources) ?? []);
    if (drift.some(({ state }) => state !== 'moved')) standing.changed.push({ id, unit, drift });
    else if (drift.length) standing.moved.push({ id, unit, drift });
  }
  return standing;
}

function describe({ state, evidence, now }: Drift): string {
  if (state === 'moved') return `${evidence} is now at ${now}`;
  return state === 'gone' ? `${evidence} is gone` : `${evidence} has changed`;
}

export const describeDrift = (drift: Drift[]): string => drift.map(describe).join('; ');

/** For the moments when an agent should hear that open findings no longer describe the code. */
export function driftWarnings(state: State, project: string): string[] {
  const open = liveFindings(state).filter(({ status }) => status === 'open');
  const ids = standingOf(open, new Sources(project)).changed.map(({ id }) => id);
  const warning = `The cited code of ${plural(ids.length, 'open finding')} has changed or gone: ${some(ids)}. "reins ponder status" says where.`;
  return ids.length ? [warning] : [];
}
