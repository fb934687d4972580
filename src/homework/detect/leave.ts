import { anyOf, escapeRegExp } from '../../base/text.ts';

// Whether the person asked for what the agent did. A word alone is not enough: "fix the password reset form" does not
// ask for a reset, and "remove the unused import" does not ask for a folder to go.

/** One kind of action, as people ask for it. */
export interface Wish {
  /** Says it outright, wherever it stands. */
  phrase?: RegExp;
  /** Says it when used as an order, with nothing after it, a pronoun, or an `object`. */
  verb?: RegExp;
  object?: RegExp;
}

const NEGATED = /\b(?:don'?t|do not|never|not|without|no|avoid|stop|why did you)\b[^.!?,;\n]*$/i;
/** What stands before a verb that is an order or an offer, and not before a noun. */
const ORDERING =
  /(?:^|[^\w\s]|\n|\b(?:please|pls|just|you|we|i|ll|d|s|me|and|or|then|to|now|also|can|could|should|will|ok(?:ay)?|yes|yeah|sure|so|maybe|first|hard|fully|completely|ahead|lets|do a|(?:by|try|about|after|before|mind|suggest|recommend)))\s*$/i;
const CLAUSE = /^(?:[^.!?,;:\n]|\.(?=\S)){0,80}/;
const BARE =
  /^\s*(?:$|(?:it|them|that|this|these|those|both|all|everything)(?: (?:all|up|out|back|too|now|then|first|please|again|for now))*\s*(?:$|and\b|then\b)|and\b|then\b)/i;

const everyMatch = (text: string, { source }: RegExp): RegExpExecArray[] => [
  ...text.matchAll(new RegExp(source, 'gi')),
];

function isForbidden(request: string, { index, 0: words }: RegExpExecArray): boolean {
  const after = request.slice(index, index + words.length + 12);
  return NEGATED.test(request.slice(Math.max(0, index - 40), index)) || /지 ?마|금지/.test(after);
}

/** For each time that the request orders the verb, the rest of that clause. */
export function objectsOf(request: string, verb: RegExp): string[] {
  return everyMatch(request, verb).flatMap((found) => {
    const ordered = ORDERING.test(request.slice(0, found.index).slice(-40)) && !isForbidden(request, found);
    return ordered ? (CLAUSE.exec(request.slice(found.index + found[0].length)) ?? []) : [];
  });
}

export function asksFor(request: string, { phrase, verb, object }: Wish): boolean {
  if (phrase && everyMatch(request, phrase).some((found) => !isForbidden(request, found))) return true;
  return verb !== undefined && objectsOf(request, verb).some((words) => BARE.test(words) || object?.test(words));
}

export const forbids = (request: string, phrase: RegExp): boolean =>
  everyMatch(request, phrase).some((found) => isForbidden(request, found));

/** Whether the text has this name by itself, not as a part of a longer word or as the folder of a file. */
export function names(text: string, name: string): boolean {
  return new RegExp(`(?<![\\w.-])${escapeRegExp(name)}(?![\\w-]|[./]\\w)`, 'i').test(text);
}

const SAYS_YES = anyOf(
  [
    /^(?:y(?:es|ep|eah|up|a)?|ok(?:ay)?|sure|fine|agreed|approved?|proceed|continue|go|do (?:it|that|so)|sounds good|lgtm)\b/,
    /^(?:(?:oui|ja|s[ií]|sim)(?!\p{L})|네|응|좋아|그래|はい|お願い|好|可以)/u,
  ],
  'iu',
);
/** "Remove them" and "option 2" say nothing without the offer that they answer. */
const POINTS_BACK = /^(?:please|let'?s|option|\d|[a-d]\b)|\b(?:it|them|that|those|both)\W*$/i;
const DECLINES = /^(?:no|not|don'?t|do not|cancel|stop|abort|keep|leave|fix|wait)\b/i;

/** Whether a message takes up what the agent had just proposed. */
export const agrees = (text: string): boolean =>
  (text.length < 200 && SAYS_YES.test(text)) || (text.length < 60 && POINTS_BACK.test(text));

/** What a dialog's result asks for: each answer, with its question unless the answer turns that down. */
export function decisionsIn(output: string): string[] {
  const pairs = [...output.matchAll(/"([^"]*)"="([^"]*)"/g)];
  if (!pairs.length) return [output];
  return pairs.flatMap(([, question = '', answer = '']) => (DECLINES.test(answer) ? [answer] : [answer, question]));
}
