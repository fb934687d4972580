import { oneLine } from '../../base/text.ts';
import { ENGLISH_FRAMES, LEADING_FILLER } from './english-words.ts';
import { OTHER_FRAMES } from './other-languages.ts';

const FRAMES = [...ENGLISH_FRAMES, ...OTHER_FRAMES];
const COURTESY = /^(?:please|pls),? |,? (?:please|pls|thanks|ok)(?=[.!?]*$)/gi;
/** `pnpm` and `src/x` are names, and keep their case. */
const OPENS_WITH_WORD = /^(?!p?npm|yarn|git|uv|pip)[a-z']+[ ,](?![가-힣])/;

/** A sentence as a note would have it. */
export function asInstruction(sentence: string): string {
  let text = oneLine(sentence).replaceAll('’', "'");
  for (const frame of FRAMES) text = text.replace(LEADING_FILLER, '').replace(frame, '');
  text = text.replace(COURTESY, '').replace(/[\s,;:.!?]+$/, '');
  if (OPENS_WITH_WORD.test(text)) text = text.charAt(0).toUpperCase() + text.slice(1);
  if (/[。！]$/.test(text)) return text;
  return /[\p{sc=Hiragana}\p{sc=Katakana}]$/u.test(text) ? `${text}。` : `${text}.`;
}
