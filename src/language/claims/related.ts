import { termsOf } from './terms.ts';
import { stem, wordsOf } from './vocabulary.ts';

/** A complaint seldom has the words of the rule that it asks for, so within a line these count as one. */
const TOPICS = new Map(
  `short long paragraph line sentence verbose wordy essay report reply summary summarise summarize explain tldr
   ask approve approval permission confirm consent agree
   scope unrelated unasked requested refactor rewrite rewrote extra
   test verify check untested prove proof`
    .split('\n')
    .flatMap((line) => [...wordsOf(line)].map((word, _, [first = word]): [string, string] => [stem(word), first])),
);

/** Enough of a word to know it under another ending. */
const ROOT_LETTERS = 5;
/** These scripts have no spaces, or put endings on their words, so they are compared by pairs of characters. */
const PAIR = /(?=([\p{sc=Han}\p{sc=Katakana}\p{sc=Hangul}]{2}))/gu;
const OTHER_SCRIPT = /[^\P{L}\p{sc=Latin}]/u;

const subjectsOf = (text: string): string[] => [
  ...text
    .split(/[^\p{L}\p{N}']+/u)
    .flatMap(termsOf)
    .flatMap(({ word }) => (word ? (TOPICS.get(word) ?? word).slice(0, ROOT_LETTERS) : [])),
  ...[...text.matchAll(PAIR)].map(([, pair = '']) => pair),
];

/** Whether a claim plainly has nothing to do with what was said. Of a translation, that cannot be told. */
export function isUnrelated(claim: string, said: string): boolean {
  if (OTHER_SCRIPT.test(claim) !== OTHER_SCRIPT.test(said)) return false;
  const [own, theirs] = [subjectsOf(claim), new Set(subjectsOf(said))];
  return own.length > 0 && !own.some((subject) => theirs.has(subject));
}
