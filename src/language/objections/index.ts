import { remembering } from '../../base/remembering.ts';
import { anyOf } from '../../base/text.ts';
import { blank, ownWords } from '../prose.ts';
import { sentencesIn } from '../sentences.ts';
import { normalize } from './clauses.ts';
import { ENGLISH, MERE_REPLY, PRAISE, RECURS, REDIRECT } from './english.ts';
import type { Complaint, ComplaintCue } from './meanings.ts';
import { EUROPEAN, JAPANESE_AND_CHINESE, KOREAN } from './other-languages.ts';

/** What came just before the message. */
export interface Setting {
  /** The agent asked a question, so "no" may be only its answer. */
  answering: boolean;
  /** The person has just stopped the agent, or refused it something. */
  cuttingIn: boolean;
  /** The agent has done or said something in this session. */
  agentActed: boolean;
  /** The agent's last replies, from which the person may have pasted. */
  heard?: string[];
}

export interface Objection {
  /** The person says that they have said it before. */
  repeated: boolean;
  sentence: string;
}

/** Words that may correct the agent, if what happens around them agrees. */
export interface Doubt {
  kind: 'challenges' | 'differs';
  sentence: string;
}

interface Sentence {
  index: number;
  /** In lower case. */
  original: string;
  /** See `normalize`. */
  clauses: string;
}

/** Only the start of a long message is the person speaking; the rest is usually pasted. */
const SPOKEN_CHARACTERS = 700;
const SHORT_MESSAGE = 200;
/** With fewer letters, the person and the agent may well say the same. */
const SHORTEST_ECHO = 30;
/** From here on, the message reports what somebody else said. */
const HANDS_OVER = anyOf(
  [
    /\b(?:feedback|review|comments?|wrote|says|said|e-?mail|message|log|output|error|ticket|issue|report)\b[^\n:]{0,40}:\s*\n/,
    /^[ \t]*(?:⏺|❯|\$ |at \S+ \()/,
  ],
  'm',
);
const OWN_SLIP = anyOf([
  /\bmy (?:bad|mistake|fault)|\bi (?:was wrong|misspoke|missed th|(?:gave|sent|pasted|told) you the wrong)/,
  /wrong (?:chat|window|tab|terminal)|not your fault|(?:내|제)가 (?:잘못|틀|착각)|내 실수|^ごめん|^すみません/,
]);
const HESITATION = /^(?:hm+|ugh+|wait|uh+|um+|oh|eh)[,.!\s]+/;
const OPENS_WITH_NO = anyOf([
  /^(?:no+|nope|nah|nein|non|não|нет|stop)(?:[\s,]+no+)*\s*[,.!;:—–-]+\s*(?=\S)/,
  /^no (?=(?:don'?t|do not|i meant?|that'?s|use|not|you)\b)/,
  /^(?:아니(?:야|요|지|아니)?[,.! ]+|아냐[,.! ]+|(?:いや|不是?|不要)[、，,])(?=\S)/,
]);
const OPENS_WITH_AGAIN = /^(?:once |yet )?again[,:!]/;
/** A wish or a condition: whatever fault it names has not happened. */
const HYPOTHETICAL = anyOf(
  [
    /^\s*(?:if|when|whenever|make sure|in case|always|never|from now on|going forward)\b/,
    /\bso (?:that )?(?:it|we|they|i)\b|앞으로|하면 |나면 /,
  ],
  'm',
);
const ASKS = /^(?:can|could|would|will) you\b|^let's\b|\.\.\.$/m;
/** A guess at a cause is no complaint of having said a thing before. */
const GUESS = /\b(?:i (?:think|guess|suspect|wonder)|maybe|perhaps|probably|might be|could it be)\b/;
const RAISED_VOICE = /\?[?!]|!\?|^[^a-z]{0,20}(?:\b[A-Z]{2,} ){2}[A-Z]{2,}\b/;

/** One pattern for each meaning, since a message is tried against them all. */
function compiled(cues: ComplaintCue[]): Map<Complaint, RegExp> {
  const patternsOf = (meaning: Complaint): RegExp[] =>
    cues.filter(({ means }) => means === meaning).flatMap(({ patterns }) => patterns);
  return new Map([...new Set(cues.map(({ means }) => means))].map((means) => [means, anyOf(patternsOf(means), 'm')]));
}

const CUES = {
  english: compiled(ENGLISH),
  european: compiled(EUROPEAN),
  korean: compiled(KOREAN),
  japaneseAndChinese: compiled(JAPANESE_AND_CHINESE),
};

/** The part of a message that is the person speaking. English may be mixed into any language. */
class Speech {
  /** In lower case, with code and quotations blanked out. Positions are the message's. */
  readonly words: string;
  readonly sentences: Sentence[];
  readonly #otherCues: Map<Complaint, RegExp>;

  constructor(message: string) {
    const head = ownWords(message.slice(0, SPOKEN_CHARACTERS))
      .replace(/`[^`\n]*`/g, (code) => 'x'.repeat(code.length))
      .toLowerCase();
    const pasted = head.includes('\n') ? HANDS_OVER.exec(head) : null;
    this.words = pasted ? head.slice(0, pasted.index + pasted[0].length) : head;
    const sentences = OWN_SLIP.test(this.words) ? [] : sentencesIn(this.words, { atAnyStop: true });
    this.sentences = sentences.map(({ words, index }) => ({ index, original: words, clauses: normalize(words) }));
    if (/[가-힣]/.test(head)) this.#otherCues = CUES.korean;
    else this.#otherCues = /[\u3040-\u9fff]/.test(head) ? CUES.japaneseAndChinese : CUES.european;
  }

  find(complaint: Complaint, among = this.sentences): Sentence | undefined {
    const [english, other] = [CUES.english.get(complaint), this.#otherCues.get(complaint)];
    return among.find(({ clauses, original }) => english?.test(clauses) || other?.test(original));
  }

  get isPleased(): boolean {
    return PRAISE.test(this.words) && !/\b(?:but|though|however)\b/.test(this.words);
  }
}

/** Both questions about a message are asked in turn, so it is cut up once. */
let last: { message: string; speech: Speech } | undefined;

function speechOf(message: string): Speech {
  if (last?.message !== message) last = { message, speech: new Speech(message) };
  return last.speech;
}

const isFactual = ({ clauses }: Sentence): boolean => !HYPOTHETICAL.test(clauses);

/** The work and its fault may be in neighbouring sentences: "The file you wrote has spaces. That is not our style." */
function faultyWork(speech: Speech): Sentence | undefined {
  // In a longer message the two meet by chance.
  const work = speech.words.length <= SHORT_MESSAGE ? speech.find('work') : undefined;
  if (!work || !isFactual(work) || ASKS.test(work.clauses)) return undefined;
  const start = speech.sentences.indexOf(work);
  return speech.find('fault', speech.sentences.slice(start, start + 2).filter(isFactual)) && work;
}

function flatNo({ words, sentences }: Speech): Sentence | undefined {
  const opening = words.replace(HESITATION, '');
  const no = OPENS_WITH_NO.exec(opening);
  return no && !MERE_REPLY.test(opening.slice(no[0].length)) ? sentences[0] : undefined;
}

function objectingSentence(speech: Speech, { answering, cuttingIn, agentActed }: Setting): Sentence | undefined {
  // A long first message is a task, whatever it says of "you".
  if (!agentActed && speech.words.length > 2 * SHORT_MESSAGE) return undefined;
  const blame = speech.find('blames') ?? (agentActed ? faultyWork(speech) : undefined);
  if (blame && !speech.isPleased) return blame;
  const rejection = (agentActed && speech.find('rejects')) || (!answering && flatNo(speech));
  if (rejection) return rejection;
  return cuttingIn ? speech.sentences.find(({ clauses }) => REDIRECT.test(clauses)) : undefined;
}

/** A copy from a terminal has lost its markup and gained line breaks. */
const lettersOf = remembering((text) => text.replace(/[^\p{L}\p{N}]+/gu, ''));

/** Whether these words are the agent's own, pasted back. */
function isEcho(words: string, heard: string[] = []): boolean {
  const letters = lettersOf(words);
  if (letters.length < SHORTEST_ECHO) return false;
  // Stripping a reply is costly, and one that lacks the longest word is not the source.
  const [longest = ''] = (words.match(/[A-Za-z]+/g) ?? []).sort((a, b) => b.length - a.length);
  return heard.some((reply) => reply.includes(longest) && lettersOf(reply).includes(letters));
}

const wordingOf = (text: string, { index, original }: Sentence): string => text.slice(index, index + original.length);

const quoted = (text: string, found: Sentence): string =>
  text.length <= SHORT_MESSAGE ? text.trim() : wordingOf(text, found);

/** Whether the words of a message show by themselves that it corrects the agent, and in which sentence. */
export function objectionIn(text: string, setting: Setting): Objection | null {
  const speech = speechOf(text);
  const told = speech.find('repeats');
  const found = told ?? objectingSentence(speech, setting);
  if (!found) return null;
  const recurs = RECURS.test(found.clauses) && !GUESS.test(found.original);
  const repeated = found === told || recurs || OPENS_WITH_AGAIN.test(found.original);
  const sentence = wordingOf(text, found);
  if (!isEcho(sentence, setting.heard)) return { repeated, sentence: quoted(text, found) };
  return objectionIn(text.slice(0, found.index) + blank(sentence) + text.slice(found.index + sentence.length), setting);
}

/** A person who objects does so at once. */
const DOUBTING_SENTENCES = 3;

/** The strongest sign of disagreement that a message opens with. */
export function doubtIn(text: string): Doubt | null {
  const speech = speechOf(text);
  const opening = speech.sentences.slice(0, DOUBTING_SENTENCES).filter(isFactual);
  const challenge =
    speech.find('challenges', opening) ?? opening.find((sentence) => RAISED_VOICE.test(wordingOf(text, sentence)));
  // With a question mark, or at length, a negation is part of a discussion.
  const statements = text.length <= 2 * SHORT_MESSAGE ? opening.filter(({ original }) => !/[?？]/.test(original)) : [];
  const found = challenge ?? speech.find('differs', statements);
  if (!found || speech.isPleased) return null;
  return { kind: challenge ? 'challenges' : 'differs', sentence: quoted(text, found) };
}

/** Whether the person praises the work or thinks aloud, so that an agent which agrees has not been put right. */
export function isFriendly(text: string): boolean {
  const speech = speechOf(text);
  return speech.isPleased || speech.find('muses') !== undefined;
}
