import { redact } from '../../base/redact.ts';
import { oneLine } from '../../base/text.ts';
import type { Anchor, EvidenceCheck } from '../model.ts';
import { shown } from '../values.ts';
import { parseCitation } from './citation.ts';
import { findRuns, type Imprint, imprint, indentOf } from './imprint.ts';
import type { SourceFile, Sources } from './sources.ts';

const FAULTS = {
  missing: 'does not exist',
  outside: 'is outside the project',
  unreadable: 'cannot be read as a text file of at most 16 MiB',
  folder: 'is a folder, which has no lines',
};

const ONLY_PUNCTUATION = /^[\s!-/:-@[-`{-~]*$/;

const comparable = (text: string): string => oneLine(text).normalize('NFC');

function holds(text: string, quote: string): boolean {
  if (text.includes(quote) || comparable(text).includes(comparable(quote))) return true;
  // A stored quote has had its secrets removed.
  return quote.includes('[redacted ') && comparable(redact(text)).includes(comparable(quote));
}

/** Which of the file's runs of the same lines these are; undefined if there is only one. */
function copyOf(source: SourceFile, lines: string, from: number, taken: Imprint): Anchor['copy'] {
  const { text } = source;
  const [firstLine = ''] = lines.split('\n');
  const opening = firstLine.trim();
  if (text.indexOf(opening) === text.lastIndexOf(opening)) return undefined;
  const starts = findRuns(source.lines, lines.split('\n').length, taken);
  return starts.length > 1 ? [starts.indexOf(from) + 1, starts.length] : undefined;
}

/** Every cited place must exist, and one of them must hold the quote if there is one. Any run of white space is one space. */
export function checkEvidence(evidence: string[], quote: string | null, sources: Sources): EvidenceCheck {
  const problems = evidence.length ? [] : ['it cites no evidence'];
  const anchors: Anchor[] = [];
  let isQuoted = false;
  const keep = (path: string, from: number | null, to: number | null, lines: string, source: SourceFile): void => {
    const taken = imprint(lines);
    const copy = from === null ? undefined : copyOf(source, lines, from, taken);
    anchors.push({ path, from, to, hash: taken.hash, size: taken.size, indent: indentOf(path, lines), copy });
    isQuoted ||= quote === null || holds(lines, quote);
  };

  evidence.forEach((citation) => {
    const { path, ranges } = parseCitation(citation);
    const source = sources.get(path);
    if (source.kind !== 'file') {
      if (source.kind !== 'folder' || ranges.length) problems.push(`${shown(path)} ${FAULTS[source.kind]}`);
      return;
    }
    if (!ranges.length) keep(path, null, null, source.text, source);
    ranges.forEach(({ from, to }) => {
      const lines = source.excerpt(from, to);
      if (lines !== null) keep(path, from, to, lines, source);
      else
        problems.push(
          `${shown(path)} has lines 1-${source.lines.length}, and not ${from === to ? from : `${from}-${to}`}`,
        );
    });
  });
  if (!anchors.length && !problems.length && evidence.every((place) => sources.fromRoot(place.trim()) === ''))
    problems.push('it cites only the whole project');
  if (quote !== null && !problems.length && !isQuoted)
    problems.push(`the quote is not in the cited lines${whereInstead(quote, anchors, sources)}`);
  else if (quote !== null && ONLY_PUNCTUATION.test(quote))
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
