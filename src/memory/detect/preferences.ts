import { clip, escapeRegExp, oneLine } from '../../base/text.ts';
import { aroundKeeping } from '../../language/asks/keeping.ts';
import { instructs } from '../../language/preferences/english-traits.ts';
import {
  ENGLISH_AFTERTHOUGHT,
  ENGLISH_EMPHASIS,
  ENGLISH_EXCEPTION,
  ENGLISH_ONE_OFF,
  ENGLISH_RETRACTION,
  ENGLISH_TASK,
  LEADING_FILLER,
  MISSPELT,
} from '../../language/preferences/english-words.ts';
import { formOf, mayHaveForm } from '../../language/preferences/forms.ts';
import type { SentenceInMessage as Sentence, Strength } from '../../language/preferences/meanings.ts';
import {
  OTHER_AFTERTHOUGHT,
  OTHER_EXCEPTION,
  OTHER_ONE_OFF,
  OTHER_RETRACTION,
} from '../../language/preferences/other-languages.ts';
import { UNFIT } from '../../language/preferences/unfit.ts';
import { asInstruction } from '../../language/preferences/wording.ts';
import { blank } from '../../language/prose.ts';
import { sentencesIn } from '../../language/sentences.ts';
import type { Statement } from '../digested.ts';
import { spokenPart, withoutPastes } from './spoken.ts';

/** A longer message is mostly a plan, a specification or a paste. */
const TYPED_CHARACTERS = 700;
/** Of a very long one, only the two ends are taken for the person's own. */
const END_SENTENCES = 12;
const LONGEST_RULE = 400;
const MOST_RULES = 12;

const anyWordOf = (list: string): RegExp => new RegExp(list.split('|').map(escapeRegExp).join('|'));
const MAY_BE_AFTERTHOUGHT = anyWordOf(
  'remember|note th|memoris|memoriz|in mind|rule|standing order|policy|convention|habit|preference|bar for|goes |applies|holds |s how |your default| down|me repeat|not just|not only|always|y time|e time|everywhere|for good|permanently|in general|no exceptions|ever.|ever!|m now|앞으로|ing forward|기억|명심|잊지',
);

const MAY_BE_MISSPELT = anyWordOf('alwasy|allways|alway |alwyas|awlays|nevr| nver|neevr|remeb|rember|remme|rememe');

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

function placedIn(message: string): Placed[] {
  const spoken = spokenPart(message);
  const items = new Set([...spoken.matchAll(BULLET)].map((bullet) => bullet.index + bullet[0].length));
  const matches = sentencesIn(spoken.replace(BULLET, blank));
  matches.splice(END_SENTENCES, Math.max(0, matches.length - END_SENTENCES * 2));
  const sentences = matches.map(({ words, index }, place) => ({
    text: words.trimEnd().toLowerCase().replace(LEADING_FILLER, ''),
    original: message.slice(index, index + words.trimEnd().length),
    inTask: (): boolean => sentences.slice(0, place).some(({ text }) => ENGLISH_TASK.test(text)),
    listed: items.has(index),
  }));
  return sentences;
}

const isAfterthought = ({ text }: Sentence, previous: Sentence | undefined): boolean =>
  text.length <= LONGEST_RULE &&
  MAY_BE_AFTERTHOUGHT.test(text) &&
  (ENGLISH_AFTERTHOUGHT.test(text) ||
    OTHER_AFTERTHOUGHT.test(text) ||
    (ENGLISH_EMPHASIS.test(text) && previous !== undefined && instructs(previous)));

const isForNow = ({ text }: Sentence): boolean => ENGLISH_ONE_OFF.test(text) || OTHER_ONE_OFF.test(text);

const couldBeRule = (sentence: Sentence): boolean =>
  sentence.text.length <= LONGEST_RULE &&
  (!QUESTION.test(sentence.text) || POLITE_REQUEST.test(sentence.text)) &&
  !isForNow(sentence);

function strengthOf(sentence: Sentence, long: boolean): Strength | undefined {
  if (sentence.text.length > LONGEST_RULE) return undefined;
  const strength = formOf(sentence, long)?.strength;
  return strength && couldBeRule(sentence) ? strength : undefined;
}

/** "From now on:" on a line of its own. */
const opensList = (sentence: Sentence): boolean =>
  sentence.text.endsWith(':') &&
  strengthOf({ ...sentence, text: `${sentence.text} use this` }, true) !== undefined &&
  asInstruction(`${sentence.text} x`) === 'x.';

const isShort = (sentence: Sentence | undefined): sentence is Sentence =>
  sentence !== undefined && sentence.text.length < CONTEXT_CHARACTERS;

/** A rule with what it needs of its neighbours. Null if the next sentence takes it back, or it says nothing. */
function noteOf(sentence: Sentence, before: Sentence | undefined, after: Sentence | undefined): string | null {
  // What it announces was code, a quotation or a paste.
  if (sentence.text.endsWith(':')) return null;
  if (UNFIT.some(({ shows }) => shows(sentence))) return null;
  if (after && (ENGLISH_RETRACTION.test(after.text) || OTHER_RETRACTION.test(after.text))) return null;
  const narrows = isShort(after) && (ENGLISH_EXCEPTION.test(after.text) || OTHER_EXCEPTION.test(after.text));
  const instruction = asInstruction(sentence.original) + (narrows ? ` ${asInstruction(after.original)}` : '');
  const context = LEANING.test(instruction) && isShort(before) ? `${asInstruction(before.original)} ` : '';
  const substantial = /\S\s+\S|[\u3040-\u9fff]{4}/.test(instruction) && (context || !EMPTY.test(instruction));
  return substantial && !(context + instruction).includes('[redacted') ? context + instruction : null;
}

interface Marked {
  sentence: Sentence;
  tentative: boolean;
}

/** The rule that a sentence shows to be lasting: itself, or its neighbour if it is an afterthought. */
function markedBy(
  sentence: Sentence,
  previous: Sentence | undefined,
  next: Sentence | undefined,
  long: boolean,
): Marked[] {
  if (isAfterthought(sentence, previous)) {
    const onlyNamed = sentence.text.endsWith('?') || (long && !/remember|기억/i.test(sentence.text));
    const rule = previous ?? next;
    return !onlyNamed && rule && couldBeRule(rule) ? [{ sentence: rule, tentative: false }] : [];
  }
  const strength = strengthOf(sentence, long);
  if (!strength) return [];
  // "For this task only. Never touch the schema."
  if (strength !== 'explicit' && previous && isForNow(previous) && previous.text.length < 30) return [];
  return [{ sentence, tentative: strength === 'tentative' }];
}

function markedIn(all: Placed[], long: boolean): Marked[] {
  const marked: Marked[] = [];
  let inList = false;
  for (const [index, sentence] of all.entries()) {
    const previous = all[index - 1];
    inList &&= sentence.listed || (previous?.text.endsWith(':') ?? false);
    if (inList && couldBeRule(sentence)) marked.push({ sentence, tentative: false });
    else if (opensList(sentence)) inList = true;
    else marked.push(...markedBy(sentence, previous, all[index + 1], long));
  }
  return marked;
}

/** "Add to CLAUDE.md: use tabs" spells its rule out. */
function keptIn(message: string): Stated | undefined {
  if (!aroundKeeping(message)?.spelt) return undefined;
  const line = withoutPastes(message)
    .split('\n')
    .find((one) => aroundKeeping(spokenPart(one)));
  const spelt = aroundKeeping(line ?? '')?.spelt ?? '';
  if (!line || spelt.length > LONGEST_RULE || !/\S\s+\S|[\u3040-\u9fff]{4}/.test(spelt)) return undefined;
  if (EMPTY.test(spelt) || spelt.includes('[redacted')) return undefined;
  return { instruction: asInstruction(spelt), quote: clip(line, LONGEST_RULE), tentative: false };
}

/** The lasting instructions in one message. */
export function preferencesIn(whole: string): Stated[] {
  const lower = whole.toLowerCase().replaceAll('’', "'");
  if (MAY_BE_MISSPELT.test(lower)) {
    const corrected = MISSPELT.reduce((text, [typo, word]) => text.replace(typo, word), whole);
    if (corrected !== whole) return preferencesIn(corrected);
  }
  const kept = keptIn(whole);
  if (kept) return [kept];
  const pasted = whole.length > TYPED_CHARACTERS && !whole.includes('```');
  if (!mayHaveForm(lower, pasted) && (pasted || !MAY_BE_AFTERTHOUGHT.test(lower))) return [];
  const all = placedIn(whole);
  const long = pasted || all.reduce((length, { text }) => length + text.length, 0) > TYPED_CHARACTERS;
  const found = new Map<Sentence, Stated>();
  for (const { sentence, tentative } of markedIn(all, long)) {
    const place = all.indexOf(sentence as Placed);
    const instruction = noteOf(sentence, all[place - 1], all[place + 1]);
    const quote = clip(oneLine(sentence.original), LONGEST_RULE);
    if (instruction) found.set(sentence, { instruction, quote, tentative });
  }
  return found.size && !PING.test(whole) ? [...found.values()].slice(0, MOST_RULES) : [];
}
