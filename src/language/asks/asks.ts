import { anyOf } from '../../base/text.ts';
import { wordsOf } from '../claims/vocabulary.ts';
import { sentencesIn } from '../sentences.ts';

/**
 * `order`: "update the docs". `ban`: "no mocks". `reminder`: "did you update the docs?". `protest`: "why are you
 * mocking this?". `other`: a report, or a question for information.
 */
export type Mood = 'order' | 'ban' | 'reminder' | 'protest' | 'other';

/** One clause of a message. */
export interface Ask {
  mood: Mood;
  /** Without the words that lead up to it. */
  words: string;
  /** The sentence that holds it, as typed. */
  sentence: string;
}

const CLAUSE_END =
  /[,;] (?:and |then )?(?!not |never )| (?:and then|and also|then|and|&|[-–—]) |[，；、]|(?<=ので|あれば)/i;
const FILLER =
  /^(?:(?:ok(?:ay)?|yes|yeah|yep|sure|nice|great|good|cool|perfect|thanks|also|and|but|so|now|oh|just|please|pls|btw|again|finally|lastly|first(?:ly)?|then|maybe|hm+|sorry|wait)\b[,.!:]? *|[-*•] |\d[.)] )+/i;
const POLITE_OPENING =
  /^(?:(?:can|could|would|will) (?:you|u|we)|let'?s|(?:we|you|u) (?:(?:also|still) )?(?:should|must|need to|have to)|i(?: want| need|'d like) you to|(?:don'?t|do not) forget(?: to)?|remember to|(?:make|be) sure(?: to| you| we)?)(?: (?:please|also|just|now))* /i;
const TRAILING = /(?:,? (?:please|pls|too|as well|again|now|thanks|also))*[\s.!?,:。！？]*$/i;

/** Tried in this order. */
const MOODS: [Mood, RegExp][] = [
  ['protest', /^why (?:(?:are|did|do|would|were|have)(?:n'?t)? (?:you|u|we)|the|not)\b|なぜ|なんで|为什么|왜 /i],
  [
    'ban',
    anyOf(
      [
        /^(?:don'?t|do not|never|stop \w+ing|avoid|no more|no (?:need|reason) (?:to|for))\b(?! (?:forget|know|think|worry|see|mind|understand|get|have)\b)/,
        /^(?:(?:we|i|you|u) (?:don'?t|do not|never) (?:need|want|use|care about)|(?:we|you|u) should(?: not|n'?t| never)|there(?:'s| is) no (?:need|reason))\b/,
        /^use \S.* (?:instead of|rather than|not) \S/,
        /ないで(?:ください|下さい|ほしい)?$|やめて|지 ?마|^请?(?:不要|别)/,
      ],
      'i',
    ),
  ],
  [
    'reminder',
    anyOf(
      [
        /^(?:(?:did|have) (?:you|u|we)|do we (?:have|need)|should(?:n'?t)? we|(?:are|is) there|what about)\b/,
        /^(?:you|u|we) (?:still )?(?:forgot|missed|didn'?t|did not|haven'?t|have not)\b/,
        /(?:しました|していま[すせ]ん?|ありません)か$|했(?:어|나요?)$|了吗$/,
      ],
      'i',
    ),
  ],
];

/** Verbs are an open class, so an English order is known by what its first word is not. */
const NOT_A_VERB = wordsOf(`
  i we you u it he she they there here the a an this that these those my our your its their some all no not is are was were
  will would can could should does did has have if when while because since in on at for to with from of by as or like
  what why how where which who one only still same both every each other another nothing something everything im ive
  ran got`);
const INFLECTED = /^[a-z]+(?:[^su]s|[^e]ed|[a-z]{2}ing|[^p]ly|n'?t|'[a-z]+)$/;
/** Its second word shows that the first was a subject. */
const STATES = /^\S+ (?:is|are|was|has|should|will)\b/;
/** In these languages the verb comes last, and its ending shows a request. */
const VERB_LAST = /[\p{sc=Hiragana}\p{sc=Hangul}]/u;
const REQUEST_ENDING =
  /(?:(?<!の)[てで](?:ください|下さい|ほしい|欲しい)?(?:です)?|お願い(?:します)?|ましょう|줘요?|세요|해라?|하자)$/;

function isOrder(words: string): boolean {
  if (VERB_LAST.test(words)) return REQUEST_ENDING.test(words);
  if (/\p{sc=Han}/u.test(words)) return true;
  const [first = ''] = words.toLowerCase().split(' ');
  return /^[\p{L}\p{M}]+$/u.test(first) && !NOT_A_VERB.has(first) && !INFLECTED.test(first) && !STATES.test(words);
}

const POINTS =
  /\b(?:this(?! repo| project)|that|it|these|those|them|here|there(?!'s| is)|above)\b|#\d|\b\d\b|これ|それ|この|その|이거|그거|这|那/i;

/** Whether words mean something away from their conversation. */
export const standsAlone = (words: string): boolean => !POINTS.test(words) && /\s|[\u3040-\ud7af]{4}/.test(words);

/** The clauses of a message, each with what it does. */
export function asksIn(message: string): Ask[] {
  return sentencesIn(message).flatMap(({ words: sentence }) => {
    let leading: Mood | undefined;
    return sentence.split(CLAUSE_END).flatMap((clause): Ask | [] => {
      const plain = clause.replaceAll('’', "'").trim().replace(FILLER, '');
      const polite = POLITE_OPENING.test(plain) && !/ (?:should|must) (?:not|never) /i.test(plain);
      const words = (polite ? plain.replace(POLITE_OPENING, '') : plain).replace(TRAILING, '');
      if (!words) return [];
      const isQuestion = /[?？]$/.test(sentence) && !polite && leading !== 'order';
      const marked = MOODS.find(([, pattern]) => pattern.test(words))?.[0];
      const mood = marked ?? (isOrder(words) && !isQuestion ? 'order' : 'other');
      leading ??= mood;
      return { mood, words, sentence };
    });
  });
}
