import { distance } from 'fastest-levenshtein';
import { failed } from '../base/errors.ts';
import { didYouMean } from '../base/suggest.ts';
import { brief } from '../base/text.ts';
import { type Concept, conceptsOf, follow, type Keyed, type Ledger } from './ledger.ts';
import { contentOf, nameWordsOf, overlap, sharedCount, spellingOf, stem, termsOf } from './words.ts';

// Joining two concepts by mistake mixes their records for good, while a duplicate can be merged later.
// So a match needs the same words, and anything looser is only pointed out.

type Described = Pick<Concept, 'name' | 'description'>;

const SHORTEST_DESCRIPTION = 4;
const ALIKE = 0.6;

/** Names that differ in a number, such as two versions of an API, are never alike. */
const numbersIn = (name: string): string => name.match(/\d+/g)?.join() ?? '';

const sortedLetters = (word: string): string => [...word].sort().join('');

const withoutVowels = (word: string): string => word.replace(/[aeiouy]/g, '').replaceAll('z', 's');

/** A letter dropped, doubled or swapped. One replaced by another makes a new word too often: reader, render. */
function isSlip(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length);
  if (shorter < 4 || a[0] !== b[0] || /\d/.test(a + b)) return false;
  const edits = distance(a, b);
  if (a.length !== b.length) return edits === 1 && Math.max(a.length, b.length) > 5;
  return (
    (edits === 1 && shorter >= 8 && withoutVowels(a) === withoutVowels(b)) ||
    (edits === 2 && sortedLetters(a) === sortedLetters(b))
  );
}

/** How far apart two names are. Names that are not alike at all have a gap of Infinity. */
const GAP = { sameSpelling: 0, sameWords: 1, oneSlip: 2 };

/** "CSV to JSON" is not "JSON to CSV", nor "1 of 2" "2 of 1". */
const MAKES_ORDER_MATTER = /^(?:to|from|into|before|after|over|\d+)$/;

/** The places of the terms that `others` lacks. */
function placesLacking(terms: string[], others: string[], isOrdered: boolean): number[] {
  const isShared = (term: string, at: number): boolean => (isOrdered ? others[at] === term : others.includes(term));
  return terms.flatMap((term, at) => (isShared(term, at) ? [] : at));
}

/** A slip in a word's ending keeps that ending from being taken off, so the whole words are tried too. */
const differByASlip = (word = '', other = ''): boolean => isSlip(stem(word), stem(other)) || isSlip(word, other);

function gapBetween(name: string, other: string): number {
  if (numbersIn(name) !== numbersIn(other)) return Infinity;
  if (spellingOf(name) === spellingOf(other)) return GAP.sameSpelling;
  const terms = termsOf(name);
  const others = termsOf(other);
  if (!terms.length) return Infinity;
  if (terms.join('') === others.join('')) return GAP.sameWords;
  if (terms.length !== others.length) return Infinity;

  const isOrdered = terms.some((term) => MAKES_ORDER_MATTER.test(term));
  const missing = placesLacking(terms, others, isOrdered);
  const extra = placesLacking(others, terms, isOrdered);
  if (missing.length !== extra.length || missing.length > 1) return Infinity;
  const [missingAt, extraAt] = [...missing, ...extra];
  if (missingAt === undefined || extraAt === undefined) return GAP.sameWords;
  return differByASlip(nameWordsOf(name)[missingAt], nameWordsOf(other)[extraAt]) ? GAP.oneSlip : Infinity;
}

function nearestByName(ledger: Ledger, name: string, widestGap: number): Keyed | undefined {
  const near = [...ledger]
    .map(([key, entry]) => ({ key, gap: gapBetween(name, entry.name) }))
    .filter(({ gap }) => gap <= widestGap)
    .sort((a, b) => a.gap - b.gap);
  return near.map(({ key }) => follow(ledger, key)).find(Boolean);
}

export interface Likeness {
  concept: Keyed;
  /** Higher for a likelier duplicate. */
  degree: number;
  /** One name only adds a word to the other, and the descriptions agree. */
  certain: boolean;
}

/** The concepts that may be the same as this one, likeliest first. */
export function lookalikes(ledger: Ledger, { name, description }: Described): Likeness[] {
  const terms = new Set(termsOf(name));
  const content = contentOf(description);
  const numbers = numbersIn(name);
  const found = conceptsOf(ledger).flatMap((concept): Likeness[] => {
    const [, other] = concept;
    if (numbersIn(other.name) !== numbers) return [];
    const [otherTerms, otherContent] = [new Set(termsOf(other.name)), contentOf(other.description)];
    const names = gapBetween(name, other.name) <= GAP.oneSlip ? 1 : overlap(terms, otherTerms);
    const telling = Math.min(content.size, otherContent.size) >= SHORTEST_DESCRIPTION;
    const descriptions = telling ? overlap(content, otherContent) : 0;
    const shared = sharedCount(terms, otherTerms);
    const extendsIt = shared >= 2 && shared === Math.min(terms.size, otherTerms.size);
    if (!(extendsIt || names + descriptions >= 1)) return [];
    const certain = extendsIt && Math.abs(terms.size - otherTerms.size) === 1 && descriptions >= ALIKE;
    return [{ concept, degree: names + descriptions, certain }];
  });
  return found.sort((a, b) => b.degree - a.degree);
}

/** The concept that the ledger already has for a fresh one. `exactly` allows only another spelling of its name. */
export function matchConcept(ledger: Ledger, fresh: Described, exactly: boolean): Keyed | undefined {
  if (exactly) return nearestByName(ledger, fresh.name, GAP.sameSpelling);
  return (
    nearestByName(ledger, fresh.name, GAP.oneSlip) ?? lookalikes(ledger, fresh).find(({ certain }) => certain)?.concept
  );
}

/** The concept with this name or key. An imported ledger can use a name twice, so `preferred` ones come first. */
export function findConcept(ledger: Ledger, wanted: string, preferred: Keyed[] = []): Keyed {
  const found =
    preferred.find(([, { name }]) => name === wanted) ??
    follow(ledger, wanted) ??
    conceptsOf(ledger).find(([, { name }]) => name === wanted) ??
    nearestByName(ledger, wanted, GAP.sameWords);
  if (found) return found;
  const names = conceptsOf(ledger).map(([, { name }]) => name);
  throw failed(
    'unknown_concept',
    `The ledger has no concept "${brief(wanted, 120)}".${didYouMean(wanted, names)}`,
    'reins own sample',
  );
}
