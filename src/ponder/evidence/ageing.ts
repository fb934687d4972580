import type { Anchor, Finding } from '../model.ts';
import { imprint, type Sources } from './sources.ts';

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

/** The first line, from 1, of a run of `count` lines with the anchor's content. Only runs of its size are hashed. */
function findRun(lines: string[], count: number, { hash, size }: Anchor): number | null {
  const lengths = lines.map((line) => line.trim().length + 1);
  let total = -1;
  for (let end = 0; end < lengths.length; end++) {
    total += (lengths[end] ?? 0) - (lengths[end - count] ?? 0);
    const start = end - count + 1;
    if (start >= 0 && total === size && imprint(lines.slice(start, end + 1).join('\n')).hash === hash) return start + 1;
  }
  return null;
}

function driftOf(anchor: Anchor, sources: Sources): Drift | null {
  const { path, from, to, hash } = anchor;
  const source = sources.get(path);
  const cited = source.kind === 'file' && from !== null && to !== null ? source.excerpt(from, to) : source.text;
  if (typeof cited === 'string' && imprint(cited).hash === hash) return null;
  const { kind, lines } = source;
  const evidence = cite(path, from, to);
  if (lines && from !== null && to !== null) {
    const start = findRun(lines, to - from + 1, anchor);
    if (start) return { state: 'moved', evidence, now: cite(path, start, start + to - from) };
  }
  return { state: kind === 'missing' ? 'gone' : 'changed', evidence, now: null };
}

/** How the evidence of some findings stands against the code as it is now. */
export function standingOf(findings: Finding[], sources: Sources): Standing {
  const standing: Standing = { unverified: [], changed: [], moved: [] };
  const isUntouched = ({ path, stamp }: Anchor): boolean => stamp !== undefined && stamp === sources.stampOf(path);
  findings.forEach(({ id, unit, evidenceCheck }) => {
    const { verified, problems, anchors } = evidenceCheck;
    if (!verified) standing.unverified.push({ id, unit, problems });
    if (anchors.every(isUntouched)) return;
    const drift = anchors.flatMap((anchor) => (isUntouched(anchor) ? [] : (driftOf(anchor, sources) ?? [])));
    if (drift.length)
      standing[drift.every(({ state }) => state === 'moved') ? 'moved' : 'changed'].push({ id, unit, drift });
  });
  return standing;
}

export const describeDrift = (drift: Drift[]): string =>
  drift
    .map(
      ({ state, evidence, now }) =>
        `${evidence} ${now ? `is now at ${now}` : state === 'gone' ? 'is gone' : 'has changed'}`,
    )
    .join('; ');
