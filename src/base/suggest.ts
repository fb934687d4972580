import { closest, distance } from 'fastest-levenshtein';

/** A sentence naming the nearest of `known`, with a space before it; empty if none is near. */
export function didYouMean(word: string, known: string[]): string {
  const nearest = known.length ? closest(word, known) : '';
  return nearest && distance(word, nearest) <= Math.max(2, word.length / 3) ? ` Did you mean ${nearest}?` : '';
}
