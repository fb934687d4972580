import { ASK_BEFORE, NEEDS_LEAVE, UNLESS_ASKED } from '../../language/directives.ts';
import type { Rule } from '../../rules/rule.ts';
import { type Setting, SPAN, SPANS } from './check.ts';

// People put one rule in many ways. These bring them to the few that the forms know.

/** Words that add weight and no meaning. */
export const OPENING =
  /^(?:(?:please|no,|and|also|just|always|only|must|should|important|critical|mandatory|required|warning|note|rule|(?:this|the|our) (?:repo|project)(?= uses| follows)|(?:the |our )?package manager(?: is)?|remember(?: to)?|from now on|going forward|in this (?:repo|repository|project|codebase)|we|you|agents?|claude|ai agents)[,:!]? )+/i;
const CLOSING =
  /(?:,? (?:again|ever|here|any ?more|anywhere|everywhere|at all|exclusively|directly|by hand|manually|yourself|please|from now on|going forward|for (?:everything|anything|any reason)|under any circumstances|(?:to|on) any branch|(?:in|for|on|to) (?:this|the|our) (?:repo|repository|project|codebase)|as (?:the|our|your) package manager))+$/i;

/** Every way of forbidding is put as "never …". */
export const NEVER = /^(?:never(?:,? ever)?|(?:do not|don'?t|not)(?: ever)?|stop|no(?: more)?):? /i;
const BANNED = /^(?:using |running )?(.+) (?:is|are) (?:strictly )?(?:banned|forbidden|prohibited|not allowed)$/i;
const BY_HAND = /^never (write|create)( or edit)? (.+) (?:by hand|manually)$/i;
const SOFTLY: [said: RegExp, meant: string][] = [
  [/^avoid /i, 'never '],
  [/^prefer (.+) (?:over|to|instead of) /i, 'use $1, not '],
];

const WORDS = '(?:[a-z-]+ ){0,3}';
/** Where code in brackets, or after "like", is the very thing that the words before it describe. */
const NAMINGS = [
  `(run) (?!and |it )${WORDS}[a-z-]+ \\((${SPANS})\\)`,
  `(run|use) ${WORDS}(?:commands?|operations) (?:like |such as |\\((?:e\\.g\\.,? |like )?)(${SPANS})(?:,? etc\\.?)?\\)?`,
  `(edit|modify|touch) (?:${WORDS}generated(?: [a-z]+){1,2}|${WORDS}(?:files?|folders?|director(?:y|ies))) \\((${SPANS})\\)`,
].map((source) => new RegExp(`\\b${source}`, 'i'));
const PLACE_IN_BRACKETS = new RegExp(`^((?:never|do not|don'?t) use ${SPAN} in) [^(),;]+ \\((${SPANS})\\)`, 'i');

/** A remark in brackets explains. One that starts with "not" is half of the rule, and one with a condition narrows it. */
const REMARK = / \((?!(?:not|never|no|if|when|only|for|in|on|or)\b)[^()]*\)/gi;

/** The sentence with code in place of the words that describe it, and without its other remarks. */
export function plainSentence(sentence: string): string {
  const named = [...NAMINGS, PLACE_IN_BRACKETS].reduce((text, naming) => text.replace(naming, '$1 $2'), sentence);
  const [, deed, leave] = /^only (.+?) ((?:when|if|after) .+)$/i.exec(named) ?? [];
  const isAsking = leave && !` only ${leave}`.replace(UNLESS_ASKED, '');
  return (isAsking ? `never ${deed} unless asked` : named).replace(REMARK, '');
}

/** The clause as the forms know it, and how firmly it is meant. */
export function plainClause(words: string, { written }: Setting): { text: string; action?: Rule['action'] } {
  const opened = words.trim().replace(OPENING, '');
  const asking = opened.replace(UNLESS_ASKED, '').replace(ASK_BEFORE, '').replace(NEEDS_LEAVE, '');
  if (asking !== opened) return { text: `never ${asking.replace(NEVER, '').replace(CLOSING, '')}`, action: 'ask' };
  const soft = written && SOFTLY.find(([said]) => said.test(opened));
  if (soft) return { text: opened.replace(...soft).replace(CLOSING, ''), action: 'warn' };
  const forbidding = opened.replace(BANNED, 'never use $1').replace(NEVER, 'never ');
  return { text: forbidding.replace(BY_HAND, 'never manually $1$2 $3').replace(CLOSING, '') };
}
