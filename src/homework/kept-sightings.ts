import { fields } from '../base/json.ts';
import type { Located } from '../history/events.ts';
import type { Keeping } from '../history/kept.ts';
import { SEVERITIES } from './finding.ts';
import type { Sighting } from './sighting.ts';

function isQuote(value: unknown): boolean {
  const { line, quote, role } = fields(value);
  return typeof line === 'number' && typeof quote === 'string' && typeof role === 'string';
}

/** The mistakes that code has seen, with their redacted quotes. */
export const SIGHTINGS: Keeping<Located<Sighting>> = {
  file: 'sightings.jsonl',
  isItem(value) {
    const { kind, severity, subject, time, file, quotes } = fields(value);
    return (
      [kind, subject, file].every((text) => typeof text === 'string') &&
      SEVERITIES.some((known) => known === severity) &&
      typeof time === 'number' &&
      Array.isArray(quotes) &&
      quotes.every(isQuote)
    );
  },
  contentOf: ({ kind, quotes }) => JSON.stringify([kind, quotes.map(({ quote }) => quote)]),
};
