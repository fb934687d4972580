import { remembering } from '../../base/remembering.ts';
import { CueSet, patternCues, type Sentence } from '../cues.ts';
import { blank, ownWords } from '../prose.ts';
import { sentencesIn } from '../sentences.ts';
import { ENGLISH, MERE_REPLY, normalize, PRAISE, REDIRECT } from './english.ts';
import type { Complaint } from './meanings.ts';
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

interface Placed extends Sentence {
  index: number;
}

/** Only the start of a long message is the person speaking; the rest is usually pasted. */
const SPOKEN_CHARACTERS = 700;
const SHORT_MESSAGE = 200;
/** With fewer letters, the person and the agent may well say the same. */
const SHORTEST_ECHO = 30;
/** From here on, the message reports what somebody else said. */
const HANDS_OVER =
  /\b(?:feedback|review|comments?|wrote|says|said|e-?mail|message|log|output|error|ticket|issue|report)\b[^\n:]{0,40}:\s*\n|^[ \t]*(?:⏺|❯|\$ |at \S+ \()/m;
const OWN_SLIP =
  /\bmy (?:bad|mistake|fault)|\bi (?:was wrong|misspoke|missed th|(?:gave|sent|pasted|told) you the wrong)|wrong (?:chat|window|tab|terminal)|not your fault|(?:내|제)가 (?:잘못|틀|착각)|내 실수/;
const OPENS_WITH_NO =
  /^(?:(?:hm+|ugh+|wait|uh+|um+|oh)[,.!\s]+)?(?:(?:no+|nope|nah|nein|non|não|нет|stop)(?:[\s,]+no+)*\s*[,.!;:—–-]+\s*|no (?=(?:don'?t|do not|i meant?|that'?s|use|not|you)\b)|아니(?:야|요|지|아니)?[,.! ]+|아냐[,.! ]+|(?:いや|不是?|不要)[、，,])(?=\S)/;
/** A wish or a condition: whatever fault it names has not happened. */
const HYPOTHETICAL =
  /^\s*(?:if|when|whenever|make sure|in case|always|never|from now on|going forward)\b|\bso (?:that )?(?:it|we|they|i)\b|앞으로|하면 |나면 /m;

const ASKS = /^(?:can|could|would|will) you\b|^let's\b|\.\.\.$/m;

const CUES = {
  // An English filler can be a word that matters elsewhere: "no funciona".
  european: new CueSet([...patternCues(ENGLISH), ...patternCues(EUROPEAN, 'original')]),
  korean: new CueSet([...patternCues(ENGLISH), ...patternCues(KOREAN)]),
  japaneseAndChinese: new CueSet([...patternCues(ENGLISH), ...patternCues(JAPANESE_AND_CHINESE)]),
};

function cuesFor(words: string): CueSet<Complaint> {
  if (!/[\u3040-\ud7a3]/.test(words)) return CUES.european;
  return /[가-힣]/.test(words) ? CUES.korean : CUES.japaneseAndChinese;
}

const placedIn = (message: string): Placed[] =>
  sentencesIn(message, { atAnyStop: true }).map(({ words, index }) => ({
    index,
    original: words,
    text: normalize(words),
  }));

function firstObjection(
  text: string,
  { answering, cuttingIn, agentActed }: Setting,
): (Placed & { repeated: boolean }) | null {
  const head = ownWords(text.slice(0, SPOKEN_CHARACTERS))
    .replace(/`[^`\n]*`/g, (code) => 'x'.repeat(code.length))
    .toLowerCase();
  const pasted = head.includes('\n') ? HANDS_OVER.exec(head) : null;
  const words = pasted ? head.slice(0, pasted.index + pasted[0].length) : head;
  if (OWN_SLIP.test(words)) return null;

  const sentences = placedIn(words);
  const cues = cuesFor(words);
  const find = (complaint: Complaint, among = sentences): Placed | undefined =>
    among.find((sentence) => cues.meaningOf(sentence, [complaint]));

  // The work and its fault may be in neighbouring sentences: "The file you wrote has spaces. That is not our style."
  const faultyWork = (): Placed | undefined => {
    const work = find('work');
    if (!work || HYPOTHETICAL.test(work.text) || ASKS.test(work.text)) return undefined;
    const near = sentences
      .slice(sentences.indexOf(work))
      .slice(0, 2)
      .filter((one) => !HYPOTHETICAL.test(one.text));
    return find('fault', near) ? work : undefined;
  };
  const no = answering ? null : OPENS_WITH_NO.exec(words);
  const repeated = find('repeats');
  const implied = (): Placed | undefined => {
    const found = find('blames') ?? (agentActed ? faultyWork() : undefined);
    return found && PRAISE.test(words) && !/\b(?:but|though|however)\b/.test(words) ? undefined : found;
  };
  const found =
    repeated ??
    implied() ??
    (agentActed ? find('rejects') : undefined) ??
    (no && !MERE_REPLY.test(words.slice(no[0].length)) ? sentences[0] : undefined) ??
    (cuttingIn ? sentences.find((one) => REDIRECT.test(one.text)) : undefined);
  return found ? { ...found, repeated: repeated !== undefined } : null;
}

/** A copy from a terminal has lost its markup and gained line breaks. */
const lettersOf = remembering((text) => text.replace(/[^\p{L}\p{N}]+/gu, ''));

/** Whether a message from the person corrects the agent, and in which sentence. */
export function objectionIn(text: string, setting: Setting): Objection | null {
  const found = firstObjection(text, setting);
  if (!found) return null;
  const end = found.index + found.original.length;
  const sentence = text.slice(found.index, end);
  const letters = lettersOf(sentence);
  if (letters.length >= SHORTEST_ECHO && setting.heard?.some((reply) => lettersOf(reply).includes(letters)))
    return objectionIn(text.slice(0, found.index) + blank(sentence) + text.slice(end), setting);
  return { repeated: found.repeated, sentence: text.length <= SHORT_MESSAGE ? text.trim() : sentence };
}
