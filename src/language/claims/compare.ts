import { remembering } from '../../base/remembering.ts';
import { type Term, termsOf } from './terms.ts';
import { ALTERNATIVES, MEASURES } from './vocabulary.ts';

// Merging two different claims loses one of them, while missing a rewording only costs a key press in review.
// So claims are the same only if every word that matters is, in the same role.

interface Gist {
  /** Equal for rewordings. */
  key: string;
  /** Each term as text. Those that are governed by a word such as `before` have no sign of their own. */
  wanted: string[];
  unwanted: string[];
  conditions: string[];
  /** Every term with its sign, in the order that it was said. */
  sequence: string[];
  /** Neighbours that a preposition joins, as `word preposition word`. */
  links: string[];
}

/** No rule that a person states is this long, and comparing costs time. */
const COMPARED = 1000;
const ORDERING = /^(?:before|after):/;
const NARROWING = /^(?:only|unless:|except:|without:)/;

const spelt = (terms: Term[]): string[] =>
  [...new Set(terms.map(({ word, relation }) => (relation ? `${relation}:${word}` : word)))].sort();

export const gistOf = remembering((claim): Gist => {
  const terms = termsOf(claim.slice(0, COMPARED));
  const wanted = spelt(terms.filter((term) => term.wanted && !term.relation));
  const unwanted = spelt(terms.filter((term) => !term.wanted && !term.relation));
  // With nothing else to carry it, the sign stays on the condition: "never before noon".
  const signed = wanted.length + unwanted.length === 0 && terms.some((term) => !term.wanted) ? ['not'] : [];
  const conditions = [...signed, ...spelt(terms.filter(({ relation }) => relation))];
  const whole = terms.length && claim.length <= COMPARED ? '' : claim.toLowerCase();
  const key = [wanted.join(' '), unwanted.join(' '), conditions.join(' '), whole].join('|');
  const links = terms.flatMap(({ word, link }, at) => (link && at ? `${terms[at - 1]?.word} ${link} ${word}` : []));
  return { key, wanted, unwanted, conditions, links, sequence: terms.map(({ word, wanted }) => `${wanted}${word}`) };
});

const without = (a: string[], b: string[]): string[] => a.filter((item) => !b.includes(item));
const equal = (a: string[], b: string[]): boolean => a.length === b.length && a.every((item, at) => item === b[at]);

const areAlternatives = (a: string, b: string): boolean =>
  a !== b && ALTERNATIVES.some((choices) => choices.has(a) && choices.has(b));

/** "Tabs in Go, spaces in Python" has the words of "spaces in Go, tabs in Python". */
function swapsChoices(a: Gist, b: Gist): boolean {
  const isChoice = (term: string): boolean =>
    term.startsWith('true') && a.wanted.some((other) => isRival(term.slice('true'.length), other));
  const reversed = a.links.some((link) => b.links.includes(link.split(' ').reverse().join(' ')));
  return (reversed || a.sequence.some(isChoice)) && !equal(a.sequence, b.sequence);
}

const isRival = (a: string, b: string): boolean => areAlternatives(a, b) || (a !== b && /^\d/.test(a) && /^\d/.test(b));

/** Whether one claim is a rewording of the other. */
export function sameClaim(first: string, second: string): boolean {
  const [a, b] = [gistOf(first), gistOf(second)];
  if (a.key === b.key) return !swapsChoices(a, b);
  // "Use pnpm" and "use pnpm, not npm".
  const [fuller, barer] = a.unwanted.length ? [a, b] : [b, a];
  return (
    !barer.unwanted.length &&
    fuller.unwanted.length > 0 &&
    equal(a.wanted, b.wanted) &&
    equal(a.conditions, b.conditions) &&
    fuller.unwanted.every((word) => fuller.wanted.some((choice) => areAlternatives(word, choice)))
  );
}

/** Looser, for keeping a rejected claim away: one may also add a few words to the other. */
export function nearClaim(first: string, second: string): boolean {
  if (sameClaim(first, second)) return true;
  const listed = ({ wanted, unwanted, conditions }: Gist): string[] => [
    ...wanted,
    ...unwanted.map((word) => `not ${word}`),
    ...conditions,
  ];
  const [shorter = [], longer = []] = [first, second]
    .map((claim) => listed(gistOf(claim)))
    .sort((a, b) => a.length - b.length);
  const added = without(longer, shorter);
  return (
    shorter.length >= 2 &&
    added.length > 0 &&
    added.length <= Math.ceil(shorter.length / 2) + Number(shorter.length === 2) &&
    !without(shorter, longer).length &&
    !added.some((term) => NARROWING.test(term))
  );
}

/** Whether nobody could follow both. */
export function contradicts(first: string, second: string): boolean {
  const [a, b] = [gistOf(first), gistOf(second)];
  if (a.key === b.key) return swapsChoices(a, b);
  if (!equal(a.conditions, b.conditions)) {
    const unordered = ({ conditions }: Gist): string[] => conditions.map((term) => term.replace(ORDERING, ':')).sort();
    return equal(a.wanted, b.wanted) && equal(a.unwanted, b.unwanted) && equal(unordered(a), unordered(b));
  }
  const forbids = (one: Gist, other: Gist): boolean => {
    const own = without(one.wanted, other.wanted);
    const theirs = without(other.unwanted, one.unwanted);
    return theirs.length > 0 && (equal(own, theirs) || equal(one.wanted, other.unwanted));
  };
  if (forbids(a, b) || forbids(b, a)) return true;
  const [mine, theirs] = [without(a.wanted, b.wanted), without(b.wanted, a.wanted)];
  const [one = '', other = ''] = [mine[0], theirs[0]];
  // "Use tabs in TypeScript" and "use tabs in JavaScript" differ in where they apply.
  const isPlace = /^(?:typescript|javascript|python3?|main|master|develop|trunk)$/.test(one) && a.wanted.length > 1;
  const isLabel = /^\d/.test(one) && !a.wanted.some((word) => MEASURES.has(word));
  return mine.length === 1 && theirs.length === 1 && isRival(one, other) && !isPlace && !isLabel;
}

/** Whether a claim picks one of several well-known alternatives over another. */
export function picksAlternative(claim: string): boolean {
  const { wanted, unwanted } = gistOf(claim);
  return wanted.some((choice) => unwanted.some((other) => areAlternatives(choice, other)));
}
