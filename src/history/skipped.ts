import { plural } from '../base/text.ts';
import type { Skip, SkipReason } from '../clients/events.ts';

export interface Skipped extends Skip {
  file: string;
  /** The first place; null when a whole file was skipped. */
  line: number | null;
}

const WORDING: Record<SkipReason, (count: number) => string> = {
  unreadable: (count) => `${plural(count, 'file')} that could not be read to the end`,
  'not-understood': (count) => `${plural(count, 'file')} in a format that reins does not know`,
  'too-long': (count) => `${plural(count, 'line')} over 64 MiB`,
  malformed: (count) => `${plural(count, 'malformed line')}`,
  'unknown-record': (count) => `${plural(count, 'record')} of an unknown type`,
};
const PLACES_NAMED = 3;

/** One warning for each reason, with the first few places. */
export function skipWarnings(skipped: Skipped[]): string[] {
  return Object.entries(WORDING).flatMap(([reason, wording]) => {
    const found = skipped.filter((skip) => skip.reason === reason);
    if (!found.length) return [];
    const count = found.reduce((sum, skip) => sum + skip.count, 0);
    const places = found
      .slice(0, PLACES_NAMED)
      .map(({ file, line, detail }) => `${file}${line ? `:${line}` : ''}${detail && ` (${detail})`}`);
    return `Skipped ${wording(count)}: ${places.join(', ')}${count > places.length ? '; --json lists the rest under "skipped"' : ''}.`;
  });
}
