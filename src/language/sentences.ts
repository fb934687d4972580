// Cutting text into sentences and clauses. A written instruction is masked first, so that no cut falls inside its code.

const CODE_SPAN = /(`+)(.+?)\1(?!`)/g;
/** Unicode's private area holds the hidden characters, where no pattern for prose will find a word. */
const HIDDEN = 0xe000;

/** Hides what is between backticks. The backticks stay, so `` `[^`]+` `` finds a span. */
export const maskCode = (text: string): string =>
  text.replace(CODE_SPAN, (_, __, code: string) => {
    const hidden = code.trim().replace(/[ -~]/g, (character) => String.fromCharCode(HIDDEN + character.charCodeAt(0)));
    return `\`${hidden}\``;
  });

export const unmask = (text: string): string =>
  text.replace(/[\ue020-\ue07e]/g, (character) => String.fromCharCode(character.charCodeAt(0) - HIDDEN));

/** The code in a masked text. */
export const spansIn = (masked: string): string[] =>
  [...masked.matchAll(/`([^`]+)`/g)].map((span) => unmask(span[1] ?? ''));

const withoutMarkup = (text: string): string =>
  maskCode(text)
    .replaceAll('’', "'")
    .replace(/\[([^\]]+)\]\([^)]*\)/g, '$1')
    .replace(/(?<![\w/*])(\*{1,3}|_{1,2})(?=[^\s*/.])(.+?)(?<=[^\s*/])\1(?![\w/*])/g, '$2');

/** A line of Markdown as it is shown to a person or a model: without emphasis and links' addresses. */
export const readable = (text: string): string => unmask(withoutMarkup(text));

/** The same but masked, and without pictures such as a warning sign. A cross says "never". */
export const plainProse = (text: string): string =>
  withoutMarkup(text)
    .replace(/^[❌🚫⛔]\s*(?!\s*(?:never|no\b|don'?t|do not|avoid))/iu, 'never ')
    .replace(/\p{Extended_Pictographic}|\ufe0f/gu, '')
    .replace(/\s+/g, ' ')
    .trim();

/** A dot with a space before it is a folder, as in "git add .". */
const SENTENCE_END = /(?<!\s|\b(?:e\.g|i\.e|etc|vs))[.!]+(?:\s+|$)|(?<=\s\.)\.(?:\s+|$)|。/;

export const sentencesOf = (masked: string): string[] =>
  masked
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim())
    .filter(Boolean);

const IN_SENTENCE = String.raw`[^\r\n.!?。！？]|[.!?](?=\S)`;
const ABBREVIATION_DOT = String.raw`(?<=\b(?:e\.g|i\.e|etc|vs))\.`;
const sentenceOf = (...parts: string[]): RegExp => new RegExp(`\\S(?:${parts.join('|')})*[.!?。！？]*`, 'g');
const SENTENCE = sentenceOf(IN_SENTENCE, ABBREVIATION_DOT);
const UP_TO_ANY_STOP = sentenceOf(IN_SENTENCE);

/** The sentences of a message, with their stops and their places. With `atAnyStop`, "etc." ends one too. */
export const sentencesIn = (message: string, { atAnyStop = false } = {}): { words: string; index: number }[] =>
  [...message.matchAll(atAnyStop ? UP_TO_ANY_STOP : SENTENCE)].map(({ 0: words, index }) => ({ words, index }));

/** The bounds of the sentence that holds position `at`, in a reply that may be too long to cut up whole. */
export function sentenceAt(text: string, at: number): [start: number, end: number] {
  const from = Math.max(0, at - 400);
  const opening = [...text.slice(from, at).matchAll(/[.!?]\**\s|[。\n]/g)].at(-1);
  const closing = /[.!?。](?=\**(?:\s|$))|(?=\n)/.exec(text.slice(at, at + 400));
  return [
    opening ? from + opening.index + opening[0].length : from,
    closing ? at + closing.index + closing[0].length : Math.min(text.length, at + 400),
  ];
}

export const sentenceAround = (text: string, at: number): string => text.slice(...sentenceAt(text, at)).trim();

const BREAKS = [
  /;\s*/,
  /\s+(?:[-–]|--|->)\s+|\s*[—→]\s*/,
  /,? (?:because|since|as (?=it|this|they|that)|so (?=that|it|the))\s?/,
  /, (?=(?:it|they|that|we|this|those|which)\b)/,
  /(?:,| and|, and) (?=(?:always |just |only )?(?:use|run)\b|(?:never|don'?t|do not) (?:use|run|touch|edit|force|push|commit|modify))/,
  /, (?=always |(?:stage|open|create|add|write|make|put) (?:an?|the|new|files?|them|it|one|each)\b|(?!not|never)[^,.]* instead$)/,
];
const CLAUSE_END = new RegExp(BREAKS.map(({ source }) => source).join('|'), 'i');

export const clausesOf = (sentence: string): string[] => sentence.split(CLAUSE_END).filter(Boolean);

/** "a, b or c", "a/b". */
export const itemsOf = (list: string): string[] =>
  list.replace(/,? etc\.?$/, '').split(/,? (?:or|nor|and) |, | \/ |(?<=`)\/(?=`)/);
