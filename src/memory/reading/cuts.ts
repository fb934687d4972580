import { tokensIn } from '../../agent/pages.ts';
import { clip, clipMiddle, oneLine } from '../../base/text.ts';
import { aroundKeeping } from '../../language/asks/keeping.ts';
import { sentencesIn } from '../../language/sentences.ts';
import { NORMATIVE } from './interest.ts';

// What is shown of a text that is too long for its place on a page.

/** Rules and borders, and what a client writes for an agent that said nothing. */
const NO_WORDS = /`?[─━═]{3,}`?|(?<!\S)[-=*_|]{3,}(?!\S)|^No response requested\.$/g;

/** How many characters of this text come to so many tokens. */
export const charactersFor = (tokens: number, text: string): number =>
  Math.floor((tokens * text.length) / (tokensIn(text) || 1));

/** The end of an agent's turn. Empty if it has no words. */
export function endOf(turn: string, tokens: number): string {
  const text = oneLine(turn.replace(NO_WORDS, ' '));
  if (!/\p{L}/u.test(text)) return '';
  const room = charactersFor(tokens, text);
  return text.length > room ? `…${text.slice(-room).replace(/^\w* |^[\udc00-\udfff]/, '')}` : text;
}

/** A message from its first sentence that says how things ought to be, if a cut in the middle would lose that. */
export function tellingPart(message: string, tokens: number): string {
  const words = oneLine(message);
  const room = charactersFor(tokens, words);
  const ends = oneLine(clipMiddle(words, room));
  const isLost = (sentence: string): boolean =>
    !ends.includes(sentence) && (NORMATIVE.test(sentence) || aroundKeeping(sentence) !== null);
  const lost = words.length > room && sentencesIn(words).find((sentence) => isLost(sentence.words));
  if (!lost) return ends;
  const start = Math.min(lost.index, words.length - room);
  const from = words.slice(start).replace(/^[\udc00-\udfff]/, '');
  const shown = lost.words.length > room ? oneLine(clipMiddle(lost.words, room)) : clip(from, room);
  return start ? `…${shown}` : shown;
}
