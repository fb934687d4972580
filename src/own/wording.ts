import { type Concept, questionsOf } from './ledger.ts';
import { contentOf, contentWordsOf, rootsOf, sharedCount, wordsOf } from './words.ts';

// Checks on what an examiner writes. They see words, not meaning.

const MOST_NEW = 1 / 5;
const LEAST_KEPT = 1 / 2;

/** The words on the two sides of "before" or "after". */
function sidesOf(question: string): [first: string, second: string] | null {
  const [, left = '', word = '', right = ''] = /([^.?!,]*)\b(before|after)\b([^.?!,]*)/i.exec(question) ?? [];
  const leftWord = contentWordsOf(left).at(-1);
  const rightWord = contentWordsOf(right).find((other) => !left.includes(other));
  if (!leftWord || !rightWord) return null;
  return word.toLowerCase() === 'before' ? [leftWord, rightWord] : [rightWord, leftWord];
}

/** The same two things, in the other order. */
const swapsOrder = (question: string, earlier: string): boolean =>
  sidesOf(question) !== null && sidesOf(question)?.reverse().join() === sidesOf(earlier)?.join();

/** It brings almost nothing that the earlier question or the concept's name did not have. A new number, or a "not", is a new case. */
function rephrases(question: string, earlier: string, name: string): boolean {
  if (wordsOf(question).join(' ') === wordsOf(earlier).join(' ')) return true;
  if (swapsOrder(question, earlier)) return false;
  const [roots, earlierRoots] = [rootsOf(question), rootsOf(earlier)];
  if (roots && earlierRoots && sharedCount(roots, earlierRoots) === Math.max(roots.size, earlierRoots.size))
    return true;
  const [now, before, subject] = [contentOf(question), contentOf(earlier), contentOf(name)];
  const fresh = [...now].filter((word) => !before.has(word) && !subject.has(word));
  if (!now.size || now.has('not') !== before.has('not') || fresh.some((word) => /\d/.test(word))) return false;
  return fresh.length < now.size * MOST_NEW && sharedCount(now, before) >= before.size * LEAST_KEPT;
}

/** The earlier question about the concept that this one only says again. */
export const rephrased = (question: string, concept: Concept): string | undefined =>
  questionsOf(concept).findLast((earlier) => rephrases(question, earlier, concept.name));

const EXTENSION =
  /\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|swift|scala|cs|php|[ch](?:pp)?|cc|exs?|lua|dart|vue|svelte|s?css|html|sql|sh|ya?ml|toml|json|md)\b/;
const FILE = new RegExp(`[\\w./\\\\-]*\\w${EXTENSION.source}(?::\\d+)?`, 'g');
/** Products, not files. */
const PRODUCT = /^(?:node|next|nuxt|vue|react|express|three|d3|chart|nest|ember|angular|alpine|solid)\.js$/i;
const FOLDER =
  /(?<![\w/])(?:\.{1,2}|~|src|lib|app|apps|pkg|cmd|internal|packages|tests?|scripts|crates)[/\\][\w./\\-]*\w/;
const LINE = /\blines?\s+\d+|#L\d+|\bL\d{2,}\b/i;

/** The part of a description that will stop being true when code moves. */
export const volatileReference = (description: string): string | undefined =>
  description.match(FILE)?.find((file) => !PRODUCT.test(file)) ??
  FOLDER.exec(description)?.[0] ??
  LINE.exec(description)?.[0];

export function descriptionWarnings(description: string): string[] {
  const reference = volatileReference(description);
  if (!reference) return [];
  return [
    `The description leans on "${reference}". Paths and line numbers go stale: say what the code does, so that it can be found after it moves.`,
  ];
}
