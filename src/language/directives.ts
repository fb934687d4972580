import { anyOf } from '../base/text.ts';
import { clausesOf, plainProse, sentencesOf } from './sentences.ts';

// The cues by which a piece of text tells an agent what to do, hedges that, or makes it depend on the person.

const OBLIGES =
  /(?<!\b(?:is|are|to|why you) )\b(?:never|always|must|avoid)\b|\b(?:do not|don'?t|should(?:n'?t| not)?|required(?! \w)|mandatory|forbidden|prohibited|banned|not allowed|instead of|rather than|make sure|be sure)\b/i;
const OBLIGES_ELSEWHERE =
  /必ず|禁止|こと$|ないで|しない|ください|する$|使わない|ならない|금지|마세요|말 ?것|반드시|항상|하세요|必须|不要|不得|请/;
const COMMANDS_FIRST = new RegExp(
  `^(?:(?:before|after|when|whenever|if|for|in|at|on) [^,]+, )?(?:also |only |please )?(?:${`no use run keep prefer ask
    add write put place create follow ensure wrap name prefix include update check verify validate read call import
    export define pass commit push apply remove delete rebuild regenerate test document treat return throw handle
    set store mark leave skip stop install load invoke change edit`
    .split(/\s+/)
    .join('|')}) (?!of\\b|is\\b|are\\b)`,
  'i',
);

/** A word or a few before a colon, such as "IMPORTANT:" or "Testing:". */
export const LABEL = /^[\p{L}\d][\p{L}\d/&'-]*(?: [\p{L}\d][\p{L}\d/&'-]*){0,3} ?(?:[:：] | [-–—] )/u;

/** Whether the text tells its reader to do or not to do something, and does not only describe. */
export function isDirective(text: string): boolean {
  return sentencesOf(plainProse(text.replace(/^[❌🚫⛔]/u, ''))).some(
    (sentence) =>
      (OBLIGES.test(sentence) && !/^(?:when|if) [^,:]*$/i.test(sentence)) ||
      OBLIGES_ELSEWHERE.test(sentence) ||
      clausesOf(sentence).some((clause) => COMMANDS_FIRST.test(clause.replace(LABEL, ''))),
  );
}

export const NEGATION =
  /\b(?:never|not|no|don'?t|doesn'?t|won'?t|avoid|without|instead of|rather than|over|wrong|bad|incorrect|forbidden|prohibited|banned|deprecated|anti-?patterns?|dangerous|destructive)\b|[❌🚫]|禁止|ない|금지|말고|마세요/iu;

/** A rule with one of these has an exception. */
export const EXCEPTION = anyOf(
  [
    /\b(?:unless|except(?:ing|ions?)?|other than|apart from|only (?:if|when)|last resort|(?:if|where|when(?:ever)?) (?:possible|necessary|needed))\b/,
    /(?:\b(?:is|are|it)|'s) (?:still |also |only |perfectly )?(?:fine|ok(?:ay)?|acceptable|allowed|permitted)\b/,
    /\b(?:fine|ok(?:ay)?|acceptable|allowed|permitted) (?:to|in|for|on|if|when)\b|\byou (?:can|may) (?:still |also )?(?:use|run|skip|edit)/,
    /例外|ただし|を除|제외|예외|다만/,
  ],
  'i',
);
/** It only sounds like one. */
export const NO_EXCEPTION =
  /\b(?:no|without) exceptions?\b|\b(?:not|never) (?:\w+ )?(?:fine|ok(?:ay)?|acceptable|allowed|permitted)\b/gi;

const PERSON = '(?:the |a |an |your )?(?:user|human|owner|maintainer|developer|me|I)';
const FIRMLY = '(?:(?:explicit|direct|specific|express|prior|clear)(?:ly)? |first )*';
const LEAVE = '(?:permission|approval|confirmation|consent|authorization|request|instructions?)';
const ASKED = '(?:ask|request|instruct|direct|approve|confirm|authorize|tell|told|say)(?:s|e?d)?';
const TAIL = `(?: ${FIRMLY}(?:you|to|do|so|for|it|one|first|otherwise|by ${PERSON}|from ${PERSON}|${PERSON}|explicitly))*`;

/** "unless I ask", "without approval": the person may allow what the rule forbids. */
export const UNLESS_ASKED = new RegExp(
  `,? \\(?(?:(?:unless|until|only (?:when|if|after)) (?:${PERSON} (?:has |have )?|you (?:are|were|have been) )?${FIRMLY}${ASKED}` +
    `|without ${FIRMLY}(?:(?:being |getting )?${FIRMLY}(?:asking|confirming|checking with|${ASKED})|(?:(?:an? |my |${PERSON}(?:'s)? )?${FIRMLY})+${LEAVE}))${TAIL}\\)?`,
  'i',
);

/** "Ask before pushing", up to the deed. */
export const ASK_BEFORE = new RegExp(
  `^(?:(?:ask|confirm|check)(?: with)?(?: ${PERSON})?(?: for ${FIRMLY}${LEAVE})?|(?:get|obtain|wait for) (?:${PERSON}(?:'s)? )?${FIRMLY}(?:${PERSON} )?${LEAVE}(?: from ${PERSON})?)(?: first)? before (?:you )?`,
  'i',
);

/** "Pushing needs approval", from the verb on. */
export const NEEDS_LEAVE = new RegExp(
  ` (?:always )?(?:requires?|needs?) ${FIRMLY}(?:${PERSON}(?:'s)? )?${FIRMLY}${LEAVE}${TAIL}$`,
  'i',
);
