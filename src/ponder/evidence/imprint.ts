import { shortHash } from '../../base/hash.ts';

const MOST_RUNS = 100;

export interface Imprint {
  hash: string;
  size: number;
}

/** What is remembered of some lines. Indentation and line ends are not part of it. */
export function imprint(lines: string): Imprint {
  const text = lines
    .split('\n')
    .map((line) => line.trim())
    .join('\n');
  return { hash: shortHash(text, 16), size: text.length };
}

/** Languages in which a formatter may change the indentation, and not the meaning. */
const FREE_FORM =
  /\.(?:[cm]?[jt]sx?|jsonc?|java|kts?|swift|cs|go|rs|php|rb|lua|dart|exs?|[ch](?:pp)?|cc|s?css|less|html?|xml|svg|vue|svelte|sql|toml|tf|proto)$/i;

/** A hash of how some lines of a file are indented; undefined where that means nothing. */
export const indentOf = (path: string, lines: string): string | undefined =>
  FREE_FORM.test(path)
    ? undefined
    : shortHash(
        lines
          .split('\n')
          .map((line) => /^\s*(?=\S)/.exec(line)?.[0] ?? '')
          .join('\n'),
        16,
      );

/** The first line, from 1, of each run of `count` lines with this imprint. Only runs of its size are hashed. */
export function findRuns(lines: string[], count: number, { hash, size }: Imprint): number[] {
  const lengths = lines.map((line) => line.trim().length + 1);
  const starts: number[] = [];
  let total = -1;
  for (let end = 0; end < lengths.length && starts.length < MOST_RUNS; end++) {
    total += (lengths[end] ?? 0) - (lengths[end - count] ?? 0);
    const start = end - count + 1;
    if (start >= 0 && total === size && imprint(lines.slice(start, end + 1).join('\n')).hash === hash)
      starts.push(start + 1);
  }
  return starts;
}
