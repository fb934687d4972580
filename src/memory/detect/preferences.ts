import { Hints } from '../../base/hints.ts';
import { blank } from '../../base/prose.ts';
import { clip, detached, oneLine } from '../../base/text.ts';
import type { Digest, Digester } from '../../history/digest.ts';
import { PREFERENCES, type Statement } from '../digested.ts';
import type { Cue, Sentence } from './cues.ts';
import { ENGLISH, ENGLISH_AFTERTHOUGHT, ENGLISH_FRAMES, ENGLISH_ONE_OFF, ENGLISH_TASK } from './english.ts';
import { OTHER_AFTERTHOUGHT, OTHER_FRAMES, OTHER_LANGUAGES, OTHER_ONE_OFF } from './other-languages.ts';
import { spokenPart } from './spoken.ts';

/** A longer message is mostly a plan, a specification or a paste. */
const TYPED_CHARACTERS = 700;
/** Of a very long one, only the two ends are taken for the person's own. */
const END_SENTENCES = 12;
const LONGEST_RULE = 400;
const MOST_RULES = 12;

const HINTS = new Hints();
const CUES = [...ENGLISH, ...OTHER_LANGUAGES]
  .map((cue) => ({ ...cue, bit: HINTS.add(cue.hints.split('|')) }))
  .sort((a, b) => Number(a.strength === 'tentative') - Number(b.strength === 'tentative'));
HINTS.add('goes for|applies|holds |how we|how i|my bar|standard|note th|every time|’'.split('|'));
const FRAMES = [...ENGLISH_FRAMES, ...OTHER_FRAMES];

const SENTENCE = /\S(?:[^\n.!?。！？]|(?<=\b(?:e\.g|i\.e|etc|vs))\.|[.!?](?![.!?]*(?:\s|$)))*[.!?。！？]*/g;
const BULLET = /^[ \t]*(?:[-*•]|\d+[.)])[ \t]+/gm;
const QUESTION =
  /[?？]$|^(?:why|how|what|where|which|who|is|are|does|did|should|shall|do (?:you|we|i)|(?:can|could) (?:we|i))\b/i;
const POLITE_REQUEST =
  /^(?:[^?]{0,40}[, ])?(?:can|could|would|will) you (?!tell|explain|check|remember (?:wh|how|if))|(?:줄래|주실래|주시겠어)요?\?$/i;
/** A probe that a script sends to see whether the agent is alive. */
const PING =
  /\b(?:reply|respond|answer|say|return|output|print)\b.{0,30}\bpong\b|^\W*(?:ping|health.?check|heartbeat|liveness (?:check|probe)|connectivity test)\W*(?:[.:!\n]|$)|\b(?:reply|respond|answer|say)(?: only| just)?(?: with)?(?: only| just| exactly)?(?: the word)? \W?(?:ok|ack|alive|ready)\W?(?: and nothing else|[.!]|$)/i;
/** It says nothing without the conversation around it. */
const EMPTY =
  /^(?:(?:always|never|don'?t|do not|please|just) )*(?:do|use|keep|say|try|like)? ?(?:it|that|this|so|them)(?: (?:again|way|like (?:this|that)))*\W*$|^(?:그렇게|이렇게|그거|이거)\s*\S+$/i;

export interface Stated {
  instruction: string;
  quote: string;
  tentative: boolean;
}

/** The sentence as a note would have it. */
function instructionOf(sentence: string): string {
  const bare = FRAMES.reduce((text, frame) => text.replace(frame, ''), oneLine(sentence).replaceAll('’', "'"))
    .replace(/^(?:please|pls),? |,? (?:please|pls|thanks|ok)(?=[.!?]*$)/gi, '')
    .replace(/[\s,;:.!?]+$/, '');
  // `pnpm` and `src/x` are names, and keep their case.
  const opensWithWord = /^(?!p?npm|yarn|git|uv|pip)[a-z']+[ ,]/.test(bare);
  return `${opensWithWord ? bare.charAt(0).toUpperCase() + bare.slice(1) : bare}${/[。！]$/.test(bare) ? '' : '.'}`;
}

function sentencesOf(message: string): (Sentence & { listed: boolean })[] {
  const spoken = spokenPart(message);
  const items = new Set([...spoken.matchAll(BULLET)].map((bullet) => bullet.index + bullet[0].length));
  let inTask = false;
  const matches = [...spoken.replace(BULLET, blank).matchAll(SENTENCE)];
  matches.splice(END_SENTENCES, Math.max(0, matches.length - END_SENTENCES * 2));
  return matches.map((match) => {
    const text = match[0].trimEnd();
    const original = message.slice(match.index, match.index + text.length);
    const sentence = { text, original, inTask, listed: items.has(match.index) };
    inTask ||= ENGLISH_TASK.test(text);
    return sentence;
  });
}

const isForNow = ({ text }: Sentence): boolean => ENGLISH_ONE_OFF.test(text) || OTHER_ONE_OFF.test(text);

const couldBeRule = (sentence: Sentence): boolean =>
  sentence.text.length <= LONGEST_RULE &&
  (!QUESTION.test(sentence.text) || POLITE_REQUEST.test(sentence.text)) &&
  !isForNow(sentence);

function strengthOf(sentence: Sentence, long: boolean): Cue['strength'] | undefined {
  const hints = HINTS.in(sentence.text.toLowerCase());
  const cues = CUES.filter(({ bit, strength }) => hints & bit && (!long || strength === 'explicit'));
  return cues.length && couldBeRule(sentence) ? cues.find(({ test }) => test(sentence))?.strength : undefined;
}

/** "From now on:" on a line of its own. */
const opensList = (sentence: Sentence): boolean =>
  sentence.text.endsWith(':') &&
  instructionOf(`${sentence.text} x`).length <= 'x.'.length + 1 &&
  strengthOf({ ...sentence, text: `${sentence.text} use this` }, true) !== undefined;

/** The lasting instructions in one message. */
export function preferencesIn(whole: string): Stated[] {
  if (!HINTS.in(whole.toLowerCase())) return [];
  const all = sentencesOf(whole);
  const long = all.reduce((length, { text }) => length + text.length, 0) > TYPED_CHARACTERS;
  const found = new Map<Sentence, Stated>();
  const keep = (sentence: Sentence | undefined, tentative = false): void => {
    if (!sentence) return;
    const instruction = instructionOf(sentence.original);
    const substantial = /\S\s+\S|[\u3040-\u9fff]{4}/.test(instruction) && !EMPTY.test(instruction);
    if (substantial && !instruction.includes('[redacted'))
      found.set(sentence, { instruction, quote: clip(oneLine(sentence.original), LONGEST_RULE), tentative });
  };
  let inList = false;
  for (const [index, sentence] of all.entries()) {
    const previous = all[index - 1];
    inList &&= sentence.listed || (previous?.text.endsWith(':') ?? false);
    if (inList && couldBeRule(sentence)) keep(sentence);
    else if (opensList(sentence)) inList = true;
    else if (ENGLISH_AFTERTHOUGHT.test(sentence.text) || OTHER_AFTERTHOUGHT.test(sentence.text)) {
      const named = sentence.text.endsWith('?') || (long && !/remember|기억/i.test(sentence.text));
      const rule = previous ?? all[index + 1];
      if (!named && rule && couldBeRule(rule)) keep(rule);
    } else {
      const strength = strengthOf(sentence, long);
      // "For this task only. Never touch the schema."
      if (strength === 'explicit' || (strength && !(previous && isForNow(previous) && previous.text.length < 30)))
        keep(sentence, strength === 'tentative');
    }
  }
  return found.size && !PING.test(whole) ? [...found.values()].slice(0, MOST_RULES) : [];
}

function start(): Digester<Statement> {
  const statements: Statement[] = [];
  let at = -1;
  return {
    push(event) {
      at++;
      if (event.kind !== 'human') return;
      const { line, time } = event;
      for (const { instruction, quote, tentative } of preferencesIn(event.text))
        statements.push({ at, line, time, instruction: detached(instruction), quote: detached(quote), tentative });
    },
    finish: () => statements,
  };
}

export const preferencesDigest: Digest<Statement> = { name: PREFERENCES, start };
