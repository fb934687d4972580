import { CLAUSE, CONDUCT, IMPERATIVE, pattern, VERB, WORK } from './english-words.ts';
import type { Trait } from './meanings.ts';

// What can be true of a sentence.

/** It matches any of these patterns. They are compiled on first use, because most are never reached. */
export function says(...sources: string[]): Trait {
  let compiled: RegExp | undefined;
  return ({ text }) => {
    compiled ??= pattern(sources.join('|'));
    return compiled.test(text);
  };
}

/** It has any of these words or phrases, which stand between bars. */
export const hasWord = (words: string): Trait => says(`\\b(?:${words})\\b`);

export const either =
  (...traits: Trait[]): Trait =>
  (sentence) =>
    traits.some((trait) => trait(sentence));

export const aboutWork = hasWord(WORK);

/** It refers to something in the conversation, so it would mean nothing in a note. */
const points = hasWord(
  'this(?! repo| project| codebase)|that|these|those|it|them|there|here|above|option|former|latter|approach|version|now|\\w+ one',
);

const PRODUCT_PART = `(?:(?:user|customer|visitor|admin|button|modal|page|screen|form|order|invoice)s?
  |the (?:app|api|server|endpoint|cli|ui|job|service|bot))`;

export const describesProduct = says(
  `\\b${PRODUCT_PART}\\b(?! facing).{0,30}\\b(?:should|must|will|can|shall|gets?|sees?|needs?)\\b`,
  '\\b(?:it|this|that|they) (?:should|must|will)\\b',
  '\\b(?:to|for|from|let|show|redirect|notify) (?:the |a )?(?:user|customer)s?\\b(?!.facing)',
);

export const reportsTrouble = says(
  "(?<!^(?:if|when) [^,]*)\\b(?:crash\\w*|fails|broke\\w*|hangs|times out|throws|doesn'?t work|(?:isn'?t|not) working|i get|i see)\\b",
);

export const speculates = hasWord(
  "might|maybe|perhaps|probably|could(?! you)|i think|i guess|i wonder|not sure|would be|we(?:'ll| will| may| can| plan)|i(?:'ll| will)",
);

const ASKING = "(?:(?:can|could|would) you |you (?:should|must|can|need to) |i(?: want| need|'d like) you to |let'?s )";
export const instructs = says(`${CLAUSE}${ASKING}?${VERB}\\b`);
export const commands = either(instructs, says(`^${IMPERATIVE}`));

export const normative = either(
  hasWord('should|must|always|never|only|have to|has to|needs? to'),
  hasWord("we (?:\\w+ly )?(?:use|keep|put|prefer|write|follow|squash|rebase|name|run|store|pin|avoid|don'?t|do not)"),
  hasWord('(?:go|goes|live|lives|belongs?) (?:in|under|next|beside|through|alongside)'),
);

/** It is about the thing in hand, and not about a kind of thing. */
export const particular = either(points, describesProduct);

const conditional = says('^(?:if|when|once|on|in case)\\b(?! (?:you|in doubt|unsure|possible|\\w+ing)\\b)');
/** What a program does, and an agent does not. */
const programActs = says(
  '\\b(?:always|never) (?:return|show|display|hide|render|redirect|throw|emit|exit|retry|trigger) ',
);
const namesConduct = hasWord(CONDUCT);

/** In a request for a feature, "always" and "never" are about the feature. */
export const ofFeature: Trait = (sentence) => {
  if (describesProduct(sentence) || (programActs(sentence) && !aboutWork(sentence))) return true;
  return (sentence.inTask() || conditional(sentence)) && !namesConduct(sentence);
};
