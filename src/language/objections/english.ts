import { anyOf } from '../../base/text.ts';
import type { Complaints } from './meanings.ts';

// `^` in these patterns is the start of a clause, after any filler. `normalize` has already expanded contractions.

const re = (source: TemplateStringsArray, ...parts: string[]): RegExp => new RegExp(String.raw(source, ...parts));
const cues = (...patterns: RegExp[]): RegExp => anyOf(patterns, 'm');

const SPELLINGS: Record<string, string> = {
  u: 'you',
  yuo: 'you',
  ur: 'your',
  waht: 'what',
  im: 'i am',
  ive: 'i have',
  youre: 'you are',
  youve: 'you have',
  thats: 'that is',
  theres: 'there is',
};
const ENDINGS: Record<string, string> = { re: 'are', ve: 'have', m: 'am', d: 'would', ll: 'will', s: 'is' };
const FILLER =
  /(?:^|[,;:—–] *| - )(?:(?:ok(?:ay)?|hm+|um+|uh+|ugh+|oh|ah|again|wait|no|nope|but|and|so|well|hey|actually|sorry|please|pls|also|just|i think|looks like|seems like)\b[,! ]*)*/g;

const SHORT_FORM =
  /\b(?:(u|yuo|ur|waht|im|ive|youre|youve|thats|theres)(?!')|(do|does|did|is|are|was|were|have|has|had|should|would|could|ca|wo)n'?t|(i|u|you|we|they|that|this|it|there|what)'(re|ve|m|d|ll|s))\b/g;

function longForm(_: string, word?: string, negated?: string, subject = '', ending = ''): string {
  if (word) return SPELLINGS[word] ?? word;
  return negated ? `${negated} not` : `${SPELLINGS[subject] ?? subject} ${ENDINGS[ending]}`;
}

/** One spelling for each word, and each clause on a line of its own. */
export const normalize = (sentence: string): string => sentence.replace(SHORT_FORM, longForm).replace(FILLER, '\n');

/** "You", but not in a request, a condition or a question about the future. */
const YOU = String.raw`\byou(?<!\b(?:if|when|whenever|once|unless|until|before|case|sure|whether|can|could|would|will|do|did|have|thank) you)(?: have| had)?(?: (?:just|also|still|\w+ly|only|already|even|again|somehow|now))*`;
const DID = String.raw`(?:\w{2,}ed|put|wrote|written|ran|sent|took|threw|made|lost|hid(?:den)?|set|cut|chose|gave|went|kept|did|built|left|got)\b`;
/** Speaking, proposing and succeeding are not what people complain of. */
const HARMLESS = String.raw`(?:need|proceed|mention|suggest|propos|recommend|ask|explain|describ|list|show|not|point|flagg|rais|identifi|offer|want|fix|solv|nail|sav|help|finish|complet|start|stopp|work|talk|referr|review|look|earn|convinc)ed\b|(?:made|did) (?:a (?:good|fair|great)|my|it|well)|got (?:it|this)|need\b|proceed\b|\w+:`;
const THAT = '(?:that|this|it|these|those|they)';
const CHANGE =
  '(?:fix|change|edit|patch|refactor|rewrite|rename|cleanup|diff|summary|explanation|answer|plan|approach|solution|implementation|version)(?:e?s)?';

export const ENGLISH: Complaints = {
  repeats: cues(
    /\bi(?<!(?:what|that|which|one) i)(?: have)? (?:\w+ly |already |just )*told you\b|\b(?:as|like) i (?:already )?said\b(?=[\s\S]*\b(?:not|never|stop)\b)/,
    /\bi(?: have)? (?:already|explicitly|specifically|literally|just) (?:said|asked)\b|\bhow many times (?:do|have|did|must) i\b|\bdid not i (?:say|tell|ask)/,
    /\b(?:second|third|fourth|2nd|3rd|nth) time (?:i (?:am |have )?(?:tell|told|say|said|ask)|you\b|now\b|today\b)|\bfor the (?:second|third|last|nth) time\b/,
    re`${YOU} (?:(?:keep|kept) \w+ing\b|(?:did it|\w+ed .{0,50}) again\b|are (?:still \w+ing|doing it again))`,
  ),
  blames: cues(
    re`${YOU} (?:broken?|forgot|missed|ignored|mis(?:understood|read|spel)|overwr[io]t|wiped|clobbered|messed|screwed|ruined|skipped|lied|hallucinated|invented|introduced|duplicated|hard-?coded|made (?:\w+ )?up|mixed|confused|got (?:\w+ ){1,3}(?:wrong|backwards))`,
    re`${YOU} (?:did not|have not|never|failed to|should (?:not )?have (?!access|a |the |it )|were (?:not )?(?:supposed|meant|told|asked) to)`,
    // People seldom tell an agent what it has done, except to object.
    re`(?:^| and )${YOU} (?!${HARMLESS})${DID}(?![\s\S]*\?)`,
    /\byou (?:said|claimed|told me|reported)\b[\s\S]{0,140}\b(?:yet|not|however|still|fail\w*)\b|\bnot\b.{0,40}\b(?:like|as) you (?:said|claimed|thought|assumed)/,
    /\byou (?:are|were) (?:wrong|mistaken|incorrect|not (?:correct|right|\w+ing|supposed)|over-?\w+ing|making (?:\w+ )?up|guessing|confusing|ignoring|missing the|going (?:in circles|off|down)|(?:\w+ing )?(?:in |on |at )?the (?:wrong|old|legacy|other))/,
    /\bwhy (?:the \w+ |on earth )?(?:(?:did|are|would|were|have)(?: not)?|do) you (?!think|say|recommend|suggest|prefer|choose|pick|need|want|believe|go with)/,
    /\bwho (?:told you|asked|said you)\b|\bnobody (?:asked|told)|\bwhat (?:the \w+ )?(?:are you doing|have you done)|\b(?:did|have) you (?:even|actually) /,
    /\bnot what i (?:\w+ )?(?:asked|meant|wanted|said|want|need|had in mind)|\b(?:did not|never) (?:ask (?:you|for)|tell you|want (?:you|any|that|this)|approve|mean for you)|\bi (?:did not|never) (?:say|said|asked)/,
    /^i (?:was )?(?:only |just )?ask(?:ed|ing) (?:you |for |a question)|\bi only (?:asked|wanted)\b|^i said\b(?! (?:that|this|earlier|it) )|\b(?:was|is|were) not (?:part of the (?:task|request|plan|ticket)|asked for|requested)/,
    /\b(?:would have (?:preferred|liked)|no need to have)\b/,
  ),
  rejects: cues(
    re`^${THAT} (?:is|was|are)(?: (?:still|just|\w+ly|all|also|way|far))* (?:wrong|incorrect|backwards|the (?:wrong|opposite)|worse|over-?(?:kill|engineered|complicated)|too (?:much|complicated|complex|verbose|long|broad)|not (?:right|correct|true|it\b|quite|how|what|where|enough|done|the (?:right|one|same|point|issue|problem|fix|bug|file)|a fix|fixed))`,
    /^(?:wrong(?: \w+){0,2}[.!]*$|incorrect\b|not (?:that|this|those|these|there|like (?:that|this)|quite)\b(?! (?:i|it|we|time|important|bad|big)\b)|the other (?:one|way)\b|(?:close|almost|nearly)\n.|(?:forgot|missed) (?:the|a|an|to update|to add|one)\b)/,
    /^(?:revert|undo|roll back|back out) (?:that|this|it|those|these|them|your|what you|all (?:of )?(?:that|this)|everything|the last (?:change|edit))\b(?! (?:commit|migration|pr|release))|\b(?:put|change|switch|bring|add|move) (?:it|that|them|those|this) back\b|\bput (?:the|my|our) [\w ]{1,30} back\b/,
    /\bstill(?<!\b(?:if|whether|unless|when|does|do)\b.{0,30}) (?:(?:is |are )?(?:fail|broken|wrong|crash|red\b|happen|throw|error|hang)|(?:(?:does|do|is|are|wo|ca) )?not (?:work|compil|build|pass|load|start|run|show|fixed|right)|(?:get(?:ting)?|see(?:ing)?) (?:the same|this|that|an?) )(?![\s\S]*\?)|^still (?!(?:want|need|review|think|wait|work|here|on it))\S+(?: \S+){0,3}$/,
    re`^(?:${THAT}|th(?:e|at|is) ${CHANGE}) (?:(?:did|does) not (?:work|fix|help|compile|do it|solve)|broke|made (?:it|things) worse)|^(?:exact |the )?same (?:error|problem|issue|failure)(?: again| as before|[.!]*$)|^nothing (?:has )?changed|^(?:the )?tests? (?:did|do) not (?:actually )?pass`,
    /^now (?:nothing|none|everything is broken|(?:it|the [\w ]{1,20}?) (?:is |are )?(?:broken|fail|crash|does not|wo not))|\b(?:worked|was (?:working|fine|passing)) before\b/,
    /^(?:that|this) (?:\w+ ){1,2}does not (?:even )?exist|\bthere is no such (?!file)|\bi do not think (?:that|this|it)(?: \w+)? (?:exists|is (?:right|correct|true|what|it\b))|\bdoes not (?:sound|look|seem) (?:right|correct)|\bwould not call (?:that|this|it)\b|\bis not the same as \w+ing/,
    /^(?:stop|quit) (?!(?:everything|anything|logging|polling)\b)\w+ing\b|\b(?:re-?read|read) (?:the|my|it|what)[\w ]{0,20} again\b|(?<!what )\bi meant\b(?! to)/,
    / (?:is|are|was|seems|looks)(?<!\b(?:if|whether|when|what|something|anything|nothing|unless|why|says?)\b.{0,40}) (?:still |all |just )?(?:wrong|incorrect|backwards|not (?:correct|right))\b(?! with| now)(?![\s\S]*\?)/,
    /\bthe wrong(?<!\b(?:if|when|whether|users?|someone|i|we)\b.{0,50}) (?:file|folder|dir|branch|base|repo|place|one|version|function|test|package|thing|approach)/,
    /\b(?:liked|prefer(?:red)?) (?:the (?:previous|old|earlier|original)|it (?:better|before))|\bthere (?:is|are) already an? [\s\S]{0,80}\b(?:no need|duplicat|instead)/,
  ),
  work: cues(
    re`${YOU} (?!${HARMLESS})${DID}`,
    /\byour (?!(?:\w+ (?:is|are|was) (?:fine|right|correct|good)|opinion|take|thoughts|call|choice|best|own|help|time|suggestion|idea|recommendation|judg\w+|context|memory|responses?|answers|replies)\b)/,
    re`^th(?:at|ose|e last|e latest) ${CHANGE}\b|^th(?:e|is) (?:fix|patch|refactor|rewrite|rename|summary)\b|^(?:these|those) new \w+`,
  ),
  fault: cues(
    /\b(?:not|nothing|none|no longer|without (?:asking|reading|checking|running|testing)|instead of|rather than|though|harder|worse|wrong|backwards|unnecessary|redundant|useless|gone|lost|left in|problem)\b/,
    /\b(?:br(?:oke|eak)|fail|crash|miss(?:ed|es|ing)|swallow|wipe|leak|ignore[sd]|drops|dropped|eats|deletes|removes|duplicate[sd]|stopped|caused|introduced|regress)|[a-z]error\b/,
  ),
};

/** The person is pleased, so "you did X" and a stray "not" are no complaint. */
export const PRAISE =
  /\b(?:thanks?|thx|great (?:job|work)|nice|perfect|good (?:job|work|call|catch)|well done|exactly (?:what|right)|love|looks? (?:good|great|right)|(?<!\b(?:longer|never|nothing) )(?:works|(?:they|these|those|both|all) work)(?: (?:great|well|fine|now))?[,.!]|(?:do|apply|use) the same|lgtm)/;

/** After "no", these decline an offer or pass on news; they do not object. */
export const MERE_REPLY =
  /^(?:th(?:anks|ank you|x)|(?:we|i|that|it|this)(?:'?re|'?m|'?s| are| am| is)? (?:all |looks? |totally )?(?:good|fine|ok|okay|done|set|all|it|enough|perfect|great|right|correct|everything)\b|no (?:need|worries|problem|rush)|not (?:yet|now|today|needed|necessary|really)|never ?mind|nothing|all good|leave it|go ahead|carry on|keep going|continue|you(?:'re| are| were) right|i(?:'ll| will| haven't| don't (?:think|know|have|need)| was)|gracias|merci|danke|괜찮|됐|고마)/;

/** Said while stopping the agent, these are enough. */
export const REDIRECT =
  /^(?:do not(?! (?:worry|forget|know))|never(?! ?mind)|stop|you (?:ca|should) not)\b|^(?:use|run|in) .{1,40}(?:\nnot \w| instead\b)|지 ?마|말고/m;
