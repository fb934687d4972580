import { redact } from '../../base/redact.ts';
import { oneLine } from '../../base/text.ts';
import type { Anchor, EvidenceCheck } from '../model.ts';
import { shown } from '../rules/fields.ts';
import { imprint, type Sources } from './sources.ts';

/** `:12`, `:12-30`, `:12-30,41`, `:12:5` or `#L12-L30`, at the end of a path. */
const LINES = /(?::|#(?=L))(L?\d{1,9}(?: ?[-–] ?L?\d{1,9})?(?:, ?\d{1,9}(?: ?[-–] ?\d{1,9})?){0,20})(?::\d+)?$/;

/** What nearly every citation is, and is much quicker to take apart. */
const ONE_RANGE = /^([^:#\s]+):(\d{1,9})(?:-(\d{1,9}))?$/;

const FAULTS = {
  missing: 'does not exist',
  outside: 'is outside the project',
  unreadable: 'cannot be read as a text file of at most 16 MiB',
  folder: 'is a folder, which has no lines',
};

export interface Citation {
  path: string;
  /** Empty for a whole file or folder. */
  ranges: { from: number; to: number }[];
}

export function parseCitation(evidence: string): Citation {
  const one = ONE_RANGE.exec(evidence);
  if (one) return { path: one[1] as string, ranges: [{ from: Number(one[2]), to: Number(one[3] ?? one[2]) }] };
  const text = evidence.trim();
  const match = LINES.exec(text);
  const ranges = (match?.[1]?.split(',') ?? []).map((range) => {
    const [from = 0, to = from] = (range.match(/\d+/g) ?? []).map(Number);
    return { from, to };
  });
  return { path: text.slice(0, match?.index), ranges };
}

const comparable = (text: string): string => oneLine(text).normalize('NFC');

function holds(text: string, quote: string): boolean {
  if (text.includes(quote) || comparable(text).includes(comparable(quote))) return true;
  // A stored quote has had its secrets removed.
  return quote.includes('[redacted ') && comparable(redact(text)).includes(comparable(quote));
}

/** Every cited place must exist, and one of them must hold the quote if there is one. Any run of white space is one space. */
export function checkEvidence(evidence: string[], quote: string | null, sources: Sources): EvidenceCheck {
  const problems = evidence.length ? [] : ['it cites no evidence'];
  const anchors: Anchor[] = [];
  let isQuoted = false;
  const keep = (path: string, from: number | null, to: number | null, lines: string, stamp: string | null): void => {
    const { hash, size } = imprint(lines);
    anchors.push({ path, from, to, hash, size, stamp: stamp ?? undefined });
    isQuoted ||= quote === null || holds(lines, quote);
  };

  evidence.forEach((citation) => {
    const { path, ranges } = parseCitation(citation);
    const source = sources.get(path);
    if (source.kind !== 'file') {
      if (source.kind !== 'folder' || ranges.length) problems.push(`${shown(path)} ${FAULTS[source.kind]}`);
      return;
    }
    if (!ranges.length) keep(path, null, null, source.text, source.stamp);
    ranges.forEach(({ from, to }) => {
      const lines = source.excerpt(from, to);
      if (lines !== null) keep(path, from, to, lines, source.stamp);
      else
        problems.push(
          `${shown(path)} has lines 1-${source.lines.length}, and not ${from === to ? from : `${from}-${to}`}`,
        );
    });
  });
  if (quote !== null && !problems.length && !isQuoted)
    problems.push(`the quote is not in the cited lines${whereInstead(quote, anchors, sources)}`);
  else if (quote !== null && !/[^\s!-/:-@[-`{-~]/.test(quote))
    problems.push('the quote is only punctuation, and so shows nothing');
  return { verified: problems.length === 0, problems, anchors };
}

/** Most false citations are a few lines off, and the right line is the quickest way to a correct one. */
function whereInstead(quote: string, anchors: Anchor[], sources: Sources): string {
  const opening = quote.trim().split('\n', 1)[0]?.trim() ?? '';
  for (const path of new Set(anchors.map((anchor) => anchor.path))) {
    const line = sources.get(path).lines?.findIndex((text) => text.includes(opening)) ?? -1;
    if (line >= 0) return `; its first line is at ${shown(`${path}:${line + 1}`)}`;
  }
  return '';
}
