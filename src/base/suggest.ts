import { closest, distance } from 'fastest-levenshtein';

/** A sentence naming the nearest of `known`, with a space before it; empty if none is near. */
export function didYouMean(word: string, known: string[]): string {
  const nearest = known.length ? closest(word, known) : '';
  return nearest && distance(word, nearest) <= Math.max(2, word.length / 3) ? ` Did you mean ${nearest}?` : '';
}

const sortedLetters = (word: string): string => [...word].sort().join('');

/** Whether `word` is `meant` with its letters swapped, or with one wrong; two in a long word. Stricter than a suggestion. */
export const isMistyped = (word: string, meant: string): boolean =>
  word !== meant &&
  (distance(word, meant) <= (meant.length < 8 ? 1 : 2) || sortedLetters(word) === sortedLetters(meant));
