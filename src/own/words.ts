/** Reducing a name or a question to the words that carry its meaning. */

const WORD = /[\p{L}\p{M}\p{N}]+[+#]*/gu;
/** Scripts that put no space between words, or none before a particle. They are compared by pairs of characters. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]+/gu;

/** Takes off a few English endings. A full stemmer would make "author" of "authorization". */
export function stem(word: string): string {
  if (word.length < 4 || /[^a-z]/.test(word)) return word;
  return word
    .replace(/(?<=..)ie[sd]$/, 'y')
    .replace(/(?<![su])s$/, '')
    .replace(/(?<=[aeiouy].+|.[aeiouy].*)(?<=.{3})(?:ing|ed)$/, '')
    .replace(/(?<=.{4})er$|(?<=.{3}[st])ion$|(?<=.{3})e$/, '')
    .replace(/(?<=..)([^aeiouf])\1$/, '$1');
}

function pairsOf(run: string): string {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`);
  return ` ${pairs.join(' ') || run} `;
}

/** In lower case, without the accents of Latin letters. */
const folded = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/(?<=[a-z])\p{M}+/giu, '')
    .normalize('NFC')
    .toLowerCase();

/** The letters and digits of a name, without case, accents, spaces or punctuation. */
export const spellingOf = (name: string): string => folded(name).match(WORD)?.join('') ?? name;

/** In order and in lower case, without accents. `retryBackoff` and `retry_backoff` are two words. */
export function wordsOf(text: string): string[] {
  const spaced = text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .replace(/['’]s\b/g, '')
    .replace(/(?:\b(?:ca|wo))?n['’]t\b/gi, ' not');
  return folded(spaced).replace(UNSPACED, pairsOf).match(WORD) ?? [];
}

const JOINERS = new Set(['the', 'an', 'of', 'for', 'with', 'and', 'in', 'on', 'by', 'via']);

/** "A" is left out only where it opens the name: "plan A" is not "plan". */
export const nameWordsOf = (name: string): string[] =>
  wordsOf(name).filter((word, index) => !JOINERS.has(word) && (word !== 'a' || index > 0));

export const termsOf = (name: string): string[] => nameWordsOf(name).map(stem);

/** Grammar, and the words that only make a sentence a question. */
const FILLER = new Set(
  `a about actually after again all also an and any anything are as at be because been being but by can case code come
  could describe did do does doing each end exactly expect explain for from get gets go goes going got had happen has
  have here how i if imagine in into is it its just let made make me mean might must now occur of on once one or our out
  own place please point purpose quick really reason result say shall should situation so some suppose take taken tell
  that the their them then there these they think this those through time to up upon us use used uses using via walk was
  way we were what whenever when where whether which while who whose why will with word work would you your`
    .split(/\s+/)
    .map(stem),
);

/** The words of a sentence that say what it is about, as they were written. */
export const contentWordsOf = (text: string): string[] => wordsOf(text).filter((word) => !FILLER.has(stem(word)));

/** Everyday words that programmers use for one another. Each stands for the first of its group. */
const SYNONYMS = new Map(
  `fail failure error break broken, delete remove, create build, change modify alter, start begin, stop halt,
  call invoke, check verify validate, save store persist, choose pick select, see observe notice, need require,
  prevent avoid, expire expiry expiration, 2 two twice, 3 three, 4 four, 5 five, not never cannot, same identical`
    .split(',')
    .map((group) => group.trim().split(' ').map(stem))
    .flatMap((group) => group.map((word): [string, string] => [word, group[0] ?? word])),
);

export const contentOf = (text: string): Set<string> =>
  new Set(contentWordsOf(text).map((word) => SYNONYMS.get(stem(word)) ?? stem(word)));

export const sharedCount = (a: Set<string>, b: Set<string>): number => [...a].filter((word) => b.has(word)).length;

/** From 0, with no word in common, to 1. */
export const overlap = (a: Set<string>, b: Set<string>): number => (2 * sharedCount(a, b)) / (a.size + b.size || 1);

function rootOf(word: string): string {
  if (/^\p{sc=Hangul}/u.test(word)) return word.slice(0, 2);
  return /^\p{ASCII}*$/u.test(word) ? word : word.slice(0, 5);
}

/**
 * For a text in another script, whose grammar is not known here, what survives a change of word order and endings:
 * each Chinese character but the particles, the first two syllables of a Korean word, the first five letters of others.
 */
export function rootsOf(text: string): Set<string> | null {
  if (!/(?![\p{sc=Latin}])\p{L}/u.test(text)) return null;
  const words =
    folded(text)
      .replace(/[\p{sc=Hiragana}的了吗呢吧啊在会是]/gu, ' ')
      .replace(/\p{sc=Han}/gu, ' $& ')
      .match(WORD) ?? [];
  return new Set(words.map(rootOf));
}
