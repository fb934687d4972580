import { CLAUSE, CONDUCT, IMPERATIVE, pattern, VERB, WORK } from './english-words.ts';
import type { PreferenceCue } from './meanings.ts';

// What can be true of a sentence, and ways to combine those. A string stands for a pattern that it must have.

type Test = PreferenceCue['test'];

/** Compiled on first use, because most are never reached. */
function has(source: string): Test {
  let made: RegExp | undefined;
  return ({ text }) => {
    made ??= pattern(source);
    return made.test(text);
  };
}

const testOf = (test: Test | string): Test => (typeof test === 'string' ? has(test) : test);

export function all(...given: (Test | string)[]): Test {
  const tests = given.map(testOf);
  return (sentence) => tests.every((test) => test(sentence));
}

export function none(...given: (Test | string)[]): Test {
  const tests = given.map(testOf);
  return (sentence) => !tests.some((test) => test(sentence));
}

export const any = (...given: (Test | string)[]): Test => none(none(...given));

export const aboutWork = has(`\\b${WORK}\\b`);
/** It points at something in the conversation, so it would mean nothing in a note. */
const pointing =
  has(`\\b(?:this(?! repo| project| codebase)|that|these|those|it|them|there|here|above|option|former|latter
  |approach|version|now|\\w+ one)\\b`);
export const describesProduct =
  has(`\\b(?:users?|customers?|visitors?|admins?|buttons?|modals?|pages?|screens?|forms?|orders?|invoices?
  |the (?:app|api|server|endpoint|cli|ui|job|service|bot))\\b(?! facing).{0,30}\\b(?:should|must|will|can|shall|gets?
  |sees?|needs?)\\b
  |\\b(?:it|this|that|they) (?:should|must|will)\\b|\\b(?:to|for|from|let|show|redirect|notify) (?:the |a )?(?:user
  |customer)s?\\b(?!.facing)`);
export const reportsTrouble = has(
  `(?<!^(?:if|when) [^,]*)\\b(?:crash\\w*|fails|broke\\w*|hangs|times out|throws|doesn'?t work|(?:isn'?t|not) working
    |i get|i see)\\b`,
);
export const speculates =
  has(`\\b(?:might|maybe|perhaps|probably|could(?! you)|i think|i guess|i wonder|not sure|would be
  |we(?:'ll| will| may| can| plan)|i(?:'ll| will))\\b`);
export const instructs = has(`${CLAUSE}(?:(?:can|could|would) you |you (?:should|must|can|need to)\\s
  |i(?: want| need|'d like) you to |let'?s )?${VERB}\\b`);
export const commands = any(instructs, `^${IMPERATIVE}`);
export const normative = has(`\\b(?:should|must|always|never|only|have to|has to|needs? to
  |we (?:\\w+ly )?(?:use|keep|put|prefer|write|follow|squash|rebase|name|run|store|pin|avoid|don'?t|do not)
  |(?:go|goes|live|lives|belongs?) (?:in|under|next|beside|through|alongside))\\b`);
const conditional = has(`^(?:if|when|once|on|in case)\\b(?! (?:you|in doubt|unsure|possible|\\w+ing)\\b)`);
export const generic = none(pointing, describesProduct);
/** In a request for a feature, "always" and "never" are about the feature. */
export const ofConduct = all(
  none(describesProduct),
  any(
    none(({ inTask }) => inTask(), conditional),
    `\\b${CONDUCT}\\b`,
  ),
);
