import { Hints } from '../../base/hints.ts';
import { clip, oneLine } from '../../base/text.ts';
import type { Cue, Sentence } from '../../language/preferences/cues.ts';
import { ENGLISH } from '../../language/preferences/english.ts';
import { ENGLISH_HABITS } from '../../language/preferences/english-habits.ts';
import { instructs } from '../../language/preferences/english-traits.ts';
import {
  ENGLISH_AFTERTHOUGHT,
  ENGLISH_EMPHASIS,
  ENGLISH_EXCEPTION,
  ENGLISH_FRAMES,
  ENGLISH_ONE_OFF,
  ENGLISH_RETRACTION,
  ENGLISH_TASK,
  LEADING_FILLER,
  MISSPELT,
} from '../../language/preferences/english-words.ts';
import {
  OTHER_AFTERTHOUGHT,
  OTHER_EXCEPTION,
  OTHER_FRAMES,
  OTHER_LANGUAGES,
  OTHER_ONE_OFF,
  OTHER_RETRACTION,
} from '../../language/preferences/other-languages.ts';
import { blank } from '../../language/prose.ts';
import type { Statement } from '../digested.ts';
import { spokenPart } from './spoken.ts';

/** A longer message is mostly a plan, a specification or a paste. */
const TYPED_CHARACTERS = 700;
/** Of a very long one, only the two ends are taken for the person's own. */
const END_SENTENCES = 12;
const LONGEST_RULE = 400;
const MOST_RULES = 12;

const HINTS = new Hints();
/** In a whole message, nothing marks the start of a sentence, so those words count anywhere. */
const ANYWHERE = new Hints();

function bitsOf(lists: string[]): number {
  return lists.reduce((bits, list) => {
    ANYWHERE.add(list.replaceAll('^', '').split('|'));
    return bits | HINTS.add(list.split('|'));
  }, 0);
}

const CUES = [...ENGLISH, ...ENGLISH_HABITS, ...OTHER_LANGUAGES]
  .map((cue) => ({ ...cue, bits: bitsOf(cue.hints) }))
  .sort((a, b) => Number(a.strength === 'tentative') - Number(b.strength === 'tentative'));
const AFTERTHOUGHT = bitsOf([
  'remember|note th|memoris|memoriz|in mind|rule|standing order|policy|convention|habit|preference|bar for|goes |applies|holds |s how |your default| down|me repeat|not just|not only|always|y time|e time|everywhere|for good|permanently|in general|no exceptions|ever.|ever!|m now|앞으로|ing forward|기억|명심|잊지',
]);

const TYPO = bitsOf(['alwasy|allways|alway |alwyas|awlays|nevr| nver|neevr|remeb|rember|remme|rememe']);

const cuesFor = (hints: number, long: boolean): typeof CUES =>
  CUES.filter(({ bits, strength }) => (hints & bits) === bits && (!long || strength === 'explicit'));
const FRAMES = [...ENGLISH_FRAMES, ...OTHER_FRAMES];

const SENTENCE = /\S(?:[^\n.!?。！？]|(?<=\b(?:e\.g|i\.e|etc|vs))\.|[.!?](?=\S))*[.!?。！？]*/g;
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
  /^(?:(?:always|never|don'?t|do not|please|just) )*(?:do|use|keep|say|try|like)? ?(?:it|that|this|so|them)(?: (?:again|(?:this |that )?way|like (?:this|that)))*\W*$|^(?:그렇게|이렇게|그거|이거)\s*\S+$/i;

/** Its first words refer to the sentence before, which the note then needs too. */
const LEANING =
  /^(?:(?!it's)\S+ ){0,3}(?:it|them|that|those)\b(?! (?:when|if|you|we|a habit|a rule))(?<!(?:sure|note|mind) that)/i;
const CONTEXT_CHARACTERS = 160;

interface Placed extends Sentence {
  /** It opens an item of a list. */
  listed: boolean;
}

type Stated = Pick<Statement, 'instruction' | 'quote' | 'tentative'>;

/** The sentence as a note would have it. */
function instructionOf(sentence: string): string {
  const bare = FRAMES.reduce(
    (text, frame) => text.replace(LEADING_FILLER, '').replace(frame, ''),
    oneLine(sentence).replaceAll('’', "'"),
  )
    .replace(/^(?:please|pls),? |,? (?:please|pls|thanks|ok)(?=[.!?]*$)/gi, '')
    .replace(/[\s,;:.!?]+$/, '');
  // `pnpm` and `src/x` are names, and keep their case.
  const opensWithWord = /^(?!p?npm|yarn|git|uv|pip)[a-z']+[ ,](?![가-힣])/.test(bare);
  return `${opensWithWord ? bare.charAt(0).toUpperCase() + bare.slice(1) : bare}${/[。！]$/.test(bare) ? '' : '.'}`;
}

function sentencesOf(message: string): Placed[] {
  const spoken = spokenPart(message);
  const items = new Set([...spoken.matchAll(BULLET)].map((bullet) => bullet.index + bullet[0].length));
  const matches = [...spoken.replace(BULLET, blank).matchAll(SENTENCE)];
  matches.splice(END_SENTENCES, Math.max(0, matches.length - END_SENTENCES * 2));
  const sentences = matches.map(({ 0: words, index }, place) => ({
    text: words.trimEnd().toLowerCase().replace(LEADING_FILLER, ''),
    original: message.slice(index, index + words.trimEnd().length),
    inTask: (): boolean => sentences.slice(0, place).some(({ text }) => ENGLISH_TASK.test(text)),
    listed: items.has(index),
  }));
  return sentences;
}

const isAfterthought = ({ text }: Sentence, previous: Sentence | undefined): boolean =>
  text.length <= LONGEST_RULE &&
  (HINTS.in(text) & AFTERTHOUGHT) !== 0 &&
  (ENGLISH_AFTERTHOUGHT.test(text) ||
    OTHER_AFTERTHOUGHT.test(text) ||
    (ENGLISH_EMPHASIS.test(text) && previous !== undefined && instructs(previous)));

const isForNow = ({ text }: Sentence): boolean => ENGLISH_ONE_OFF.test(text) || OTHER_ONE_OFF.test(text);

const couldBeRule = (sentence: Sentence): boolean =>
  sentence.text.length <= LONGEST_RULE &&
  (!QUESTION.test(sentence.text) || POLITE_REQUEST.test(sentence.text)) &&
  !isForNow(sentence);

function strengthOf(sentence: Sentence, long: boolean): Cue['strength'] | undefined {
  if (sentence.text.length > LONGEST_RULE) return undefined;
  const cue = cuesFor(HINTS.in(`^${sentence.text}\n${sentence.original.slice(0, 40).toLowerCase()}`), long).find(
    ({ test }) => test(sentence),
  );
  return cue && couldBeRule(sentence) ? cue.strength : undefined;
}

/** "From now on:" on a line of its own. */
const opensList = (sentence: Sentence): boolean =>
  sentence.text.endsWith(':') &&
  strengthOf({ ...sentence, text: `${sentence.text} use this` }, true) !== undefined &&
  instructionOf(`${sentence.text} x`) === 'x.';

/** The lasting instructions in one message. */
export function preferencesIn(whole: string): Stated[] {
  const hints = ANYWHERE.in(whole.toLowerCase().replaceAll('’', "'"));
  const corrected = hints & TYPO ? MISSPELT.reduce((text, [typo, word]) => text.replace(typo, word), whole) : whole;
  if (corrected !== whole) return preferencesIn(corrected);
  const pasted = whole.length > TYPED_CHARACTERS && !whole.includes('```');
  if (!hints || !(cuesFor(hints, pasted).length || (!pasted && hints & AFTERTHOUGHT))) return [];
  const all = sentencesOf(whole);
  const long = pasted || all.reduce((length, { text }) => length + text.length, 0) > TYPED_CHARACTERS;
  const found = new Map<Sentence, Stated>();
  const keep = (sentence: Placed | undefined, tentative = false): void => {
    if (!sentence) return;
    // What it announces was code, a quotation or a paste.
    if (sentence.text.endsWith(':')) return;
    const after = all[all.indexOf(sentence) + 1];
    if (after && (ENGLISH_RETRACTION.test(after.text) || OTHER_RETRACTION.test(after.text))) return;
    const narrows =
      after &&
      after.text.length < CONTEXT_CHARACTERS &&
      (ENGLISH_EXCEPTION.test(after.text) || OTHER_EXCEPTION.test(after.text));
    const instruction = instructionOf(sentence.original) + (narrows ? ` ${instructionOf(after.original)}` : '');
    const before = LEANING.test(instruction) ? all[all.indexOf(sentence) - 1] : undefined;
    const context = before && before.text.length < CONTEXT_CHARACTERS ? `${instructionOf(before.original)} ` : '';
    const substantial = /\S\s+\S|[\u3040-\u9fff]{4}/.test(instruction) && (context || !EMPTY.test(instruction));
    if (substantial && !(context + instruction).includes('[redacted'))
      found.set(sentence, {
        instruction: context + instruction,
        quote: clip(oneLine(sentence.original), LONGEST_RULE),
        tentative,
      });
  };
  let inList = false;
  for (const [index, sentence] of all.entries()) {
    const previous = all[index - 1];
    inList &&= sentence.listed || (previous?.text.endsWith(':') ?? false);
    if (inList && couldBeRule(sentence)) keep(sentence);
    else if (opensList(sentence)) inList = true;
    else if (isAfterthought(sentence, previous)) {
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
